import { expect, test } from 'vitest';
import { configsOf } from '../../../src/resources/modules/x509/fields.js';
import { makeProject } from '../../support/index.js';

const KEY = 'x509.private_key_managed';
const CERT = 'x509.certificate_managed';
const own = { signing_private_key: '/k', CN: 'a' };
const leaf = { ...own, signing_cert: '/c', private_key: '/p' };

/** A function, its arguments, and what the refusal says. */
const CASES = [
  [KEY, { keysize: 256 }, 'algo: ec'],
  [KEY, { algo: 'ec', keysize: 2048 }, '256, 384 or 521'],
  [KEY, { algo: 'ed25519', keysize: 256 }, 'has one size'],
  [CERT, { CN: 'a' }, 'add "signing_private_key"'],
  [CERT, { ...own, signing_private_key: '-----BEGIN PRIVATE KEY-----' }, 'not PEM text'],
  [CERT, { signing_private_key: '/k' }, 'a subject'],
  [CERT, { ...own, private_key: '/p' }, 'self-signed'],
  [CERT, { ...own, ca_server: 'web1' }, 'add "signing_cert"'],
  [CERT, { ...leaf, ca_server: 'web2' }, 'no host "web2"'],
  [CERT, { ...leaf, csr: '/r' }, 'not both'],
  [CERT, { ...own, subjectAltName: 'DNS:a\nbasicConstraints=CA:true' }, 'one line'],
  [CERT, { ...own, subjectAltName: ['DNS:a,DNS:bank'] }, 'not one item'],
  [CERT, { ...own, subjectAltName: '@req' }, 'not one item'],
  [CERT, { ...own, subjectAltName: 'email:é@lab.test' }, 'must be ASCII'],
  [CERT, { ...own, subject: 'CN=a+O=b' }, 'one NAME=value'],
  [CERT, { ...own, append_certs: '-----BEGIN CERTIFICATE-----' }, 'damaged'],
  [CERT, { ...leaf, signing_policy: 'db' }, 'is for "db*", and not for web1'],
  [CERT, { ...leaf, signing_policy: 'typo' }, 'Did you mean "days_valid"'],
  [CERT, { ...leaf, signing_policy: 'none' }, 'no var "x509_signing_policies:none"'],
  ['acme.cert', { name: 'a.test,b.test' }, 'one domain name'],
  ['acme.cert', { name: '*.a.test' }, 'dns_plugin'],
  ['acme.cert', { name: 'a.test', certname: '../x' }, 'must be a name'],
  ['acme.cert', { name: 'a.test', server: 'https://127.0.0.1/', test_cert: true }, 'not both'],
];

test('each mistake is refused at its line', async () => {
  const vars = { x509_signing_policies: { db: { minions: 'db*' }, typo: { day_valid: 3 } } };
  const project = makeProject({
    'inventory/hosts.yaml': JSON.stringify({ hosts: { web1: { host: '127.0.0.1', vars } } }, null, 1),
    'facts.json': '{ "kernel": "Linux" }',
    'states/top.yaml': "'*': [main]",
    'states/main.yaml': CASES.map(
      ([name, args], index) =>
        `/s${index}: { ${name}: ${JSON.stringify(args, null, 1).replaceAll('\n', ' ')} }`,
    ).join('\n'),
  });
  const { code, stdout, stderr } = await project.tssh(['compile', 'web1', '--facts', 'facts.json']);
  expect(code).toBe(2);
  const lines = (stdout + stderr).split('\n');
  expect(CASES.map((_, index) => lines.find((line) => line.includes(`main.yaml:${index + 1}:`)))).toEqual(
    CASES.map(([, , text]) => expect.stringContaining(text)),
  );
});

test('a domain that is not ASCII is written as clients ask for it', () => {
  expect(configsOf({ subjectAltName: 'dns:*.Bücher.test' }).signing).toContain('DNS:*.xn--bcher-kva.test');
});
