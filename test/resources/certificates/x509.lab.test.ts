import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { noteCalls, statesOf } from '../database/servers.js';
import { failure, settle } from '../settle.js';

const KEY = 'x509.private_key_managed';
const CERT = 'x509.certificate_managed';
const AUTHORITY = {
  basicConstraints: 'critical, CA:true',
  keyUsage: 'critical keyCertSign',
  days_valid: 3650,
};

const RARE = {
  nameConstraints: 'critical, permitted;DNS:.lab.test',
  authorityInfoAccess: 'OCSP;URI:http://ocsp.lab.test',
  crlDistributionPoints: 'URI:http://lab.test/ca.crl',
  certificatePolicies: '2.23.140.1.2.1',
  policyConstraints: 'requireExplicitPolicy:3',
  inhibitAnyPolicy: 2,
  tlsfeature: 'status_request',
};

let host;
let project;
let apply;

const shown = (file: string, options: string) => host.sh(`openssl x509 -in ${file} -noout ${options}`);
const comments = ({ steps }) =>
  Object.fromEntries(Object.values(steps).map((step) => [step.id, step.comment]));

beforeAll(async () => {
  host = await startHost('certificates');
  ({ project, apply } = sceneOn(host, { user: 'deploy', sudo: true }));
});

test('an authority and its certificates settle, with text as data and no key or passphrase outside its file', async () => {
  const takeCalls = noteCalls(host, 'openssl');
  const passphrase = `Zq7 it's "$HOME" \\`;
  const name = `O'Brien / é + "$HOME", #1 \\`;
  const signed = {
    signing_private_key: '/srv/a/ca.key',
    signing_private_key_passphrase: passphrase,
    signing_cert: '/srv/a/ca.crt',
  };
  const states = (leaf = {}) =>
    statesOf({
      'ca key': [
        KEY,
        { name: '/srv/a/ca.key', algo: 'ec', keysize: 384, passphrase, makedirs: true, dir_mode: 755 },
      ],
      ca: [
        CERT,
        {
          name: '/srv/a/ca.crt',
          ...signed,
          signing_cert: undefined,
          CN: 'Root',
          O: name,
          ...AUTHORITY,
          authorityKeyIdentifier: 'keyid:always,issuer',
        },
      ],
      key: [KEY, { name: '/srv/a/web.key', user: 'plain' }],
      web: [
        CERT,
        {
          name: '/srv/a/web.crt',
          ...signed,
          private_key: '/srv/a/web.key',
          subject: 'CN=web,O=A\\, B,C=NO',
          subjectAltName: ['dns:web.lab.test', { ip: '2001:db8::1' }, 'URI:https://lab.test/$a#b'],
          basicConstraints: { ca: false, critical: true },
          extendedKeyUsage: 'serverAuth',
          append_certs: '/srv/a/ca.crt',
          days_valid: 30,
          ...leaf,
        },
      ],
      'ed key': [KEY, { name: '/srv/a/ed.key', algo: 'ed25519' }],
      ed: [CERT, { name: '/srv/a/ed.crt', signing_private_key: '/srv/a/ed.key', CN: 'ed', ...RARE }],
    });
  const run = await settle((text, ...flags) => apply(text, '--diff', ...flags), states());
  expect(Object.values(run.statuses)).toEqual(Array(6).fill('changed'));
  expect(Object.keys(run.steps.ed.changes)).toHaveLength(Object.keys(RARE).length + 3);
  expect(takeCalls().join()).not.toContain('Zq7');
  host.sh('rm /usr/local/bin/openssl');

  host.sh(
    'cd /srv/a; openssl verify -x509_strict -purpose sslserver -verify_hostname web.lab.test -CAfile ca.crt web.crt',
  );
  expect(shown('/srv/a/ca.crt', '-subject -nameopt utf8,sep_multiline')).toContain(`O=${name}\n`);
  expect(shown('/srv/a/web.crt', '-subject -ext subjectAltName,basicConstraints')).toMatch(
    /C = NO, O = "A, B", CN = web\n[^]*DNS:web.lab.test, IP Address:2001:DB8:0:0:0:0:0:1, URI:https:\/\/lab.test\/\$a#b\n.*critical\n *CA:FALSE/,
  );
  expect(
    host.sh("cd /srv/a; stat -c '%U %a' ca.key web.key; head -1 ca.key; grep -c BEGIN web.crt; ls -A /tmp"),
  ).toBe('root 400\nplain 400\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n2\ncalls\n');
  const secrets = [
    'Zq7 ',
    ...['ca', 'web', 'ed'].map((key) => host.sh(`sed -n 2p /srv/a/${key}.key`).trim()),
  ];
  const records = readdirSync(project.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'main.yaml')
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join();
  expect(records).toContain('issued a certificate');
  expect(secrets.filter((secret) => (records + JSON.stringify(run.report)).includes(secret))).toEqual([]);
  expect(host.trySh('grep -rlF -f - /var/lib/tssh', { input: secrets.join('\n') }).stdout).toBe('');

  const serial = shown('/srv/a/web.crt', '-serial');
  expect(comments(await apply(states({ append_certs: undefined, days_remaining: 29 }))).web).toBe(
    'updated the chain',
  );
  expect(shown('/srv/a/web.crt', '-serial')).toBe(serial);
  expect(comments(await apply(states({ days_remaining: 31, days_valid: 60 }))).web).toBe(
    'renewed the certificate',
  );
  host.sh(`openssl x509 -in /srv/a/web.crt -checkend ${59 * 86400}`);
  const { steps } = await apply(states({ extendedKeyUsage: undefined, digest: 'sha384' }));
  expect(steps.web.changes).toEqual({
    'Extended Key Usage': { old: 'TLS Web Server Authentication', new: null },
    digest: { old: 'sha256', new: 'sha384' },
  });
});

test('a key is replaced only as the step says, its certificate follows, and a rollback restores both', async () => {
  host.sh(`mkdir /srv/b; cd /srv/b; for key in kept encrypted replaced; do
    openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out $key.key; done; chmod 400 *`);
  const publicKeys = () =>
    ['kept', 'encrypted'].map((key) =>
      host.sh(`openssl pkey -in /srv/b/${key}.key -passin pass:secret -pubout`),
    );
  const states = (args) =>
    statesOf({
      kept: [KEY, { name: '/srv/b/kept.key' }],
      encrypted: [KEY, { name: '/srv/b/encrypted.key', passphrase: 'secret' }],
      replaced: [KEY, { name: '/srv/b/replaced.key', ...args }],
      own: [CERT, { name: '/srv/b/own.crt', signing_private_key: '/srv/b/replaced.key', CN: 'own' }],
    });
  const before = publicKeys();
  expect(comments(await apply(states({})))).toMatchObject({
    kept: 'it holds a key (ec 256)',
    encrypted: 'encrypted the key (ec 256)',
  });
  expect(publicKeys()).toEqual(before);
  const files = () => host.sh('cd /srv/b; sha256sum *');
  const old = files();
  expect(comments(await apply(states({ new: true })))).toMatchObject({
    replaced: 'replaced the key (ec 256)',
    own: 'replaced the certificate, because of its key',
  });
  expect(files()).not.toBe(old);
  const rollback = await project.tssh(['rollback']);
  expect(rollback.code, rollback.stdout + rollback.stderr).toBe(0);
  expect(files()).toBe(old);
});

test('a step that cannot be right fails with the cause, and changes no file', async () => {
  host.sh(`mkdir /srv/c; cd /srv/c; echo notes >text
    openssl req -x509 -newkey ed25519 -nodes -keyout ca.key -out ca.crt -subj /CN=ca 2>&1
    openssl req -x509 -key ca.key -out leaf.crt -subj /CN=leaf -addext basicConstraints=CA:false
    openssl genpkey -algorithm ed25519 -aes256 -pass pass:right -out locked.key; cat ca.crt ca.key >both.pem`);
  const files = () => host.sh('cd /srv/c; sha256sum *; ls -d /tmp/.tssh-key* 2>&1 || :');
  const before = files();
  const own = { signing_private_key: '/srv/c/ca.key', CN: 'x' };
  const leaf = { ...own, private_key: '/srv/c/ca.key', signing_cert: '/srv/c/ca.crt' };
  const cases = [
    [KEY, { name: '/srv/c/text' }, 'overwrite: true'],
    [KEY, { name: '/srv/c/locked.key', passphrase: 'wrong' }, 'with this passphrase'],
    [KEY, { name: '/srv/c/ca.key', algo: 'ec', check_cmd: 'false' }, 'Could not replace the key'],
    [KEY, { name: '/srv/c/no/folder.key' }, 'makedirs'],
    [CERT, { ...own, name: '/srv/c/both.pem' }, 'holds a private key'],
    [CERT, { ...own, keyUsage: 'everything' }, /does not accept[^]*everything/],
    [CERT, { ...own, signing_private_key: '/srv/c/none' }, '/srv/c/none does not exist'],
    [CERT, { ...leaf, signing_cert: '/srv/c/leaf.crt' }, 'may not sign certificates'],
    [
      CERT,
      { ...leaf, signing_private_key: '/srv/c/locked.key', signing_private_key_passphrase: 'right' },
      'is not the key of /srv/c/ca.crt',
    ],
  ];
  const { steps } = await apply(
    statesOf(
      Object.fromEntries(
        cases.map(([called, args], n) => [`s${n}`, [called, { name: `/srv/c/${n}.crt`, ...args }]]),
      ),
    ),
  );
  expect(Object.values(steps)).toMatchObject(cases.map(([, , text]) => failure(text)));
  expect(files()).toBe(before);
});

test('a host that is right takes as many round trips for three certificates as for one', async () => {
  const pair = (n: number) => `/srv/${n}.key: { ${KEY}: { algo: ec } }
/srv/${n}.crt: { ${CERT}: { signing_private_key: /srv/${n}.key, CN: n${n} } }\n`;
  const many = [0, 1, 2].map(pair).join('');
  expect((await apply(many)).code).toBe(0);
  const [one, three] = [(await apply(pair(0))).report, (await apply(many)).report];
  expect([one.status, three.status, three.roundTrips]).toEqual(['ok', 'ok', one.roundTrips]);
});

test('a prune removes a certificate, and only lists its key', async () => {
  const { apply } = sceneOn(host, { project: 'shop' });
  await apply(
    statesOf({
      key: [KEY, { name: '/srv/d/old.key', algo: 'ec', makedirs: true }],
      own: [CERT, { name: '/srv/d/old.crt', signing_private_key: '/srv/d/old.key', CN: 'old' }],
    }),
  );
  const { report } = await apply('nothing: test.nop', '--prune');
  expect(report.orphans).toContainEqual(
    expect.objectContaining({ name: '/srv/d/old.key', created: true, kept: expect.any(String) }),
  );
  expect(host.sh('ls /srv/d')).toBe('old.key\n');
});

test('another host signs what the states say, and only when a certificate is due', async () => {
  const ca1 = await startHost('certificates');
  const takeCalls = noteCalls(ca1, 'openssl');
  const signings = () => takeCalls().filter((call) => call.includes('-CAkey')).length;
  host.sh(`openssl req -new -newkey ed25519 -nodes -keyout /srv/asked.key -out /srv/asked.csr -subj /CN=bank \\
    -addext basicConstraints=CA:true -addext subjectAltName=DNS:bank.test 2>&1`);
  const signer = { signing_private_key: '/srv/ca.key', signing_cert: '/srv/ca.crt' };
  const remote = { ca_server: 'ca1', require: [{ hosts: 'ca1', id: 'ca' }] };
  const fleet = makeProject({
    'states/top.yaml': 'ca1: [ca]\nweb1: [web]\n',
    'states/ca.yaml': statesOf({
      key: [KEY, { name: '/srv/ca.key', algo: 'ec' }],
      ca: [CERT, { name: '/srv/ca.crt', signing_private_key: '/srv/ca.key', CN: 'Root', ...AUTHORITY }],
    }),
    'states/web.yaml': statesOf({
      asked: [CERT, { name: '/srv/asked.crt', ...remote, ...signer, csr: '/srv/asked.csr', CN: 'web1' }],
      ruled: [
        CERT,
        {
          name: '/srv/ruled.crt',
          ...remote,
          signing_policy: 'web',
          private_key: '/srv/asked.key',
          CN: 'web1',
          O: 'Mine',
        },
      ],
    }),
    'inventory/policies.yaml': JSON.stringify({
      groups: {
        web: {
          hosts: ['web1'],
          vars: { x509_signing_policies: { web: [signer, { minions: 'web*' }, { O: 'Shop' }] } },
        },
      },
    }),
  });
  fleet.writeInventory({ web1: host, ca1 }, { user: 'deploy', sudo: true });
  const run = async (line: string) => {
    const { code, json, stdout } = await fleet.tssh([...line.split(' '), '--parallel', '1', '--json']);
    expect(code, stdout).toBe(0);
    return json.hosts.web1.steps;
  };
  const verify = () =>
    host.sh('cat >/srv/trusted.crt; openssl verify -CAfile /srv/trusted.crt /srv/asked.crt', {
      input: ca1.read('/srv/ca.crt'),
    });

  expect(await run('plan *')).toMatchObject(Array(2).fill({ status: 'changed', uncertain: true }));
  expect(ca1.sh('ls /srv')).not.toContain('ca.');
  await run('apply *');
  verify();
  expect(signings()).toBe(2);
  expect(shown('/srv/asked.crt', '-text')).not.toMatch(/bank|CA:TRUE/);
  expect(shown('/srv/ruled.crt', '-subject')).toBe('subject=O = Shop, CN = web1\n');
  expect(await run('apply web1')).toMatchObject(Array(2).fill({ status: 'ok' }));

  // The new authority has the old one's name.
  ca1.sh('rm /srv/ca.key');
  await fleet.tssh(['apply', 'ca1']);
  expect((await run('plan web1 --out saved.plan'))[0]).toMatchObject({
    comment: 'would replace the certificate, because of its issuer',
    operations: [expect.stringContaining('openssl x509 on ca1')],
  });
  expect(signings()).toBe(0);
  await run('apply --plan saved.plan');
  verify();
  expect(ca1.sh('ls -A /srv /tmp')).not.toMatch(/srl|tssh/);
});
