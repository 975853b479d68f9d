import type { KeyObject, X509Certificate } from 'node:crypto';
import { requireProgram } from '../../../platform/api/command-context.js';
import { contentOf } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { defineState } from '../../api/state.js';
import { cannot, change, failureOf, type Change, type Changes, type Verdict } from '../../api/verdict.js';
import { attributeChanges, changedNames } from '../../files/write/attributes.js';
import { wholeFileThings } from '../../files/write/things.js';
import { keepContent } from '../../files/write/write.js';
import { prepare, schema, type Args } from './certificate-arguments.js';
import { parseFields, type Fields } from './fields.js';
import { couldNot, installation, placeOf, type Intent } from './install.js';
import { call, certificatesIn, complaint, dayOf, daysLeft, expiryOf, holdsPrivateKey } from './openssl.js';
import { parseCertificates, publicKeyIn } from './openssl.js';
import { authorityOf, remoteOf, requireKeyOf, signing } from './signer.js';

/** What the certificate must be. */
interface Wanted {
  readonly fields: Fields;
  readonly key: KeyObject;
  readonly authority: X509Certificate | undefined;
}

const pemOf = (certificates: readonly X509Certificate[]): string => certificates.map(String).join('');

/** Node gives a name as one line for each attribute, in the opposite order to RFC 4514's. An empty name is undefined. */
const inOneLine = (name = ''): string => name.split('\n').reverse().join(',');

const isSignedBy = (certificate: X509Certificate, { authority }: Wanted): boolean =>
  (authority ? certificate.checkIssued(authority) : certificate.issuer === certificate.subject) &&
  certificate.verify((authority ?? certificate).publicKey);

/** The reasons to issue a new certificate. There are none if the old one will do. */
function differences(args: Args, wanted: Wanted, fields: Fields, old: X509Certificate | undefined): Changes {
  const changes: Record<string, Changes[string]> = {};
  const before = old ? fields.values : new Map<string, string>();
  for (const name of new Set([...wanted.fields.values.keys(), ...before.keys()])) {
    const move = { old: before.get(name) ?? null, new: wanted.fields.values.get(name) ?? null };
    if (move.old !== move.new) changes[name] = move;
  }
  const { digest, days } = args.order;
  if (!old || !isSignedBy(old, wanted)) {
    const issuer = wanted.authority ? inOneLine(wanted.authority.subject) : 'itself';
    const isNamesake = old && old.issuer === (wanted.authority ?? old).subject;
    changes['issuer'] = {
      old: old ? inOneLine(old.issuer) : null,
      new: isNamesake ? `another ${issuer}` : issuer,
    };
  }
  if (old && !old.publicKey.equals(wanted.key)) changes['key'] = { old: 'another key', new: args.key.file };
  if (old && (fields.digest ?? digest) !== digest)
    changes['digest'] = { old: fields.digest ?? null, new: digest };
  if (!old || daysLeft(old) < args.daysRemaining)
    changes['expiry'] = { old: old ? dayOf(expiryOf(old)) : null, new: `in ${days} days` };
  return changes;
}

async function chainOf({ chain }: Args, host: Host): Promise<X509Certificate[]> {
  const parts = chain.map(async (each) => {
    if (typeof each !== 'string') return each;
    const certificates = await certificatesIn(host, each);
    if (certificates?.length) return certificates;
    throw new HostError(`There is no certificate in ${each}, which "append_certs" names.`);
  });
  return (await Promise.all(parts)).flat();
}

async function check(args: Args, host: Host): Promise<Verdict> {
  const { file, order, signer } = args;
  const [place, inFile, holdsKey, printed, sample, key, chain, nearAuthority] = await Promise.all([
    placeOf(host, file),
    certificatesIn(host, file.name),
    holdsPrivateKey(host, file.name),
    host.inspect(call('fields', { file: file.name })),
    host.inspect(call('wanted_fields', { subject: order.subject, config: args.sample })),
    publicKeyIn(host, args.key),
    chainOf(args, host),
    remoteOf(signer, host) ? undefined : authorityOf(signer, host),
    requireProgram(host, 'openssl'),
  ]);
  const { found, attributes } = place;
  const [old, ...oldChain] = inFile ?? [];
  if (holdsKey)
    return cannot(
      `${file.name} holds a private key, which would be lost. Give the certificate a file of its own.`,
    );
  if (found.entry?.size && !old)
    return cannot(
      `${file.name} holds no PEM certificate, and was left alone. Remove it, or name another file.`,
    );
  if (sample.exitCode !== 0)
    return cannot(`OpenSSL does not accept the subject or an extension: ${complaint(sample)}`);
  if (typeof key === 'string') return cannot(`${args.key.file} ${key}.`);

  const wanted = {
    fields: parseFields(sample.stdout),
    key,
    authority: nearAuthority ?? (await authorityOf(signer, host)),
  };
  const reasons = differences(args, wanted, parseFields(printed.stdout), old);
  const isKept = old !== undefined && changedNames(reasons) === '';
  const hasChain = pemOf(oldChain) === pemOf(chain);
  if (isKept && hasChain)
    return keepContent(host, found, file, attributes, `it is valid until ${dayOf(expiryOf(old))}`);

  const subjects = (certificates: X509Certificate[]): string[] =>
    certificates.map(({ subject }) => inOneLine(subject));
  const intent = {
    ...wordsFor(old ? changedNames(reasons) : undefined, wanted.fields.values.get('subject') ?? ''),
    changes: {
      ...reasons,
      ...(!hasChain && { chain: { old: subjects(oldChain), new: subjects(chain) } }),
      ...(await attributeChanges(host, found.entry, file, attributes)),
    },
  };
  const install = (now: Host, certificate: X509Certificate): Promise<Change> =>
    installation(now, contentOf(pemOf([certificate, ...chain])), {
      file,
      place,
      intent,
      verify: (afterwards) => check({ ...args, daysRemaining: 0 }, afterwards),
    });
  if (isKept) return install(host, old);
  if (wanted.authority) await requireKeyOf(wanted.authority, signer, host);
  return issue(args, wanted, intent, host, install);
}

/** `reasons` names what differs in the old certificate, and is undefined if there is none. */
function wordsFor(reasons: string | undefined, subject: string): Pick<Intent, 'todo' | 'done'> {
  if (reasons === undefined)
    return { todo: `issue a certificate for ${subject}`, done: `issued a certificate for ${subject}` };
  if (reasons === '') return { todo: 'update the chain', done: 'updated the chain' };
  if (reasons === 'expiry') return { todo: 'renew the certificate', done: 'renewed the certificate' };
  const what = `the certificate, because of its ${reasons}`;
  return { todo: `replace ${what}`, done: `replaced ${what}` };
}

/** Another host signs in `after`, which a dry run never calls. The plan shows that command as a `later` one. */
function issue(
  { signer, order }: Args,
  wanted: Wanted,
  intent: Intent,
  host: Host,
  install: (host: Host, certificate: X509Certificate) => Promise<Change>,
): Change {
  const remote = remoteOf(signer, host);
  const where = remote ? ` on ${remote.name}` : '';
  const sign: RunCommand = {
    kind: 'run',
    ...signing(signer, order, wanted.key),
    label: `openssl x509${where}: sign with ${signer.key}`,
    succeedsWith: 'any',
    hidesOutput: true,
    varies: true,
  };
  return change({
    ...intent,
    ...(remote ? { operations: [], later: [sign] } : { operations: [sign] }),
    transient: true,
    async after(now, results) {
      const [result] = results;
      const output = remote
        ? await remote.inspect(sign)
        : result?.status === 'done'
          ? result.output
          : undefined;
      if (!output) return couldNot(intent, failureOf(results) ?? '');
      if (output.exitCode !== 0) return couldNot(intent, `signing failed${where}: ${complaint(output)}`);
      const [certificate] = parseCertificates(output.stdout, `What OpenSSL printed${where}`);
      if (certificate?.publicKey.equals(wanted.key) && isSignedBy(certificate, wanted))
        return install(now, certificate);
      return couldNot(intent, `OpenSSL${where} gave no certificate for this key from this issuer.`);
    },
  });
}

export const certificateManaged = defineState({
  name: 'x509.certificate_managed',
  summary:
    'A file holds a certificate with this subject and these extensions, which is self-signed or signed by an authority, and is renewed in time.',
  example:
    '/etc/pki/web.crt:\n  x509.certificate_managed:\n    - signing_private_key: /etc/pki/web.key\n    - CN: www.example.org\n    - subjectAltName: [DNS:www.example.org]\n    - days_remaining: 30\n',
  platforms: ['posix'],
  effects: 'files-and-commands',
  schema,
  prepare,
  owns: ({ file, order, key, signer }) =>
    wholeFileThings(file, {
      purpose: 'certificate',
      subject: order.subject,
      extensions: order.config,
      key: key.file,
      issuer: `${signer.server?.name ?? ''}:${signer.certificate ?? ''}`,
    }),
  check,
});
