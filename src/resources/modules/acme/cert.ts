import type { X509Certificate } from 'node:crypto';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, succeeded } from '../../api/verdict.js';
import type { Change, Changes, Outcome, Verdict } from '../../api/verdict.js';
import { changedNames, resolveAttributes, type DesiredAttributes } from '../../files/write/attributes.js';
import { attributeWants } from '../../files/write/things.js';
import { keepContent } from '../../files/write/write.js';
import { certificatesIn, DAY_MS, dayOf, daysLeft, expiryOf } from '../x509/openssl.js';
import { certbot, prepare, schema, STAGING, type Args } from './certbot.js';

const pathsOf = ({ certname }: Args): Record<'live' | 'archive' | 'renewal', string> => ({
  live: `/etc/letsencrypt/live/${certname}`,
  archive: `/etc/letsencrypt/archive/${certname}`,
  renewal: `/etc/letsencrypt/renewal/${certname}.conf`,
});

const keyAttributes = ({ owner, group, mode }: Args): DesiredAttributes => ({ user: owner, group, mode });

const domainsOf = ({ subjectAltName = '' }: X509Certificate): string[] =>
  subjectAltName.split(', ').map((name) => name.replace(/^DNS:/, ''));

function isDue(certificate: X509Certificate, renew: Args['renew']): boolean {
  if (renew && typeof renew !== 'number') return true;
  const lifetime = (expiryOf(certificate).getTime() - Date.parse(certificate.validFrom)) / DAY_MS;
  return daysLeft(certificate) < (typeof renew === 'number' ? renew : lifetime / 3);
}

/** The reasons to ask for a new certificate. `server` is the one that gave the old certificate, if that is known. */
function differences(args: Args, old: X509Certificate, server: string | undefined): Changes {
  const [before, wanted] = [domainsOf(old).sort(), [...args.domains].sort()];
  const bits = old.publicKey.asymmetricKeyDetails?.modulusLength ?? null;
  const wantedServer = args.test_cert ? STAGING : args.server;
  // Without `server` any will do, since cli.ini may name it, except the one whose certificates no client trusts.
  const hasOtherServer =
    server !== undefined && (wantedServer ? server !== wantedServer : server === STAGING);
  return {
    ...(before.join() !== wanted.join() && { names: { old: before, new: wanted } }),
    ...(args.keysize !== undefined && args.keysize !== bits && { keysize: { old: bits, new: args.keysize } }),
    ...(hasOtherServer && { server: { old: server, new: wantedServer ?? "certbot's default" } }),
    ...(isDue(old, args.renew) && { expiry: { old: dayOf(expiryOf(old)), new: 'renewed' } }),
  };
}

/** Reads certbot's files and does not run it: it is slow to start, and writes a log even when it only lists. */
async function check(args: Args, host: Host): Promise<Verdict> {
  if (host.identity.uid !== 0) return cannot('certbot needs root. Set "sudo: true" for this host.');
  const { live, renewal } = pathsOf(args);
  const [certificates, key, settings, attributes] = await Promise.all([
    certificatesIn(host, `${live}/cert.pem`),
    host.locate(`${live}/privkey.pem`, { follow: true }),
    host.query(['sed', '-n', 's/^server *= *//p', renewal]),
    resolveAttributes(host, keyAttributes(args)),
    requireProgram(host, 'certbot'),
  ]);
  const [old] = key.entry ? (certificates ?? []) : [];
  const changes = old
    ? differences(args, old, settings.stdout.trim() || undefined)
    : { names: { old: null, new: args.domains } };
  const reasons = changedNames(changes);
  if (old && reasons === '')
    return keepContent(
      host,
      key,
      keyAttributes(args),
      attributes,
      `it is valid until ${dayOf(expiryOf(old))}`,
    );

  const [todo, done, what] = !old
    ? ['obtain', 'obtained', `a certificate for ${args.domains.join(', ')}`]
    : reasons === 'expiry'
      ? ['renew', 'renewed', 'the certificate']
      : ['replace', 'replaced', `the certificate, because of its ${reasons}`];
  const intent = { todo: `${todo} ${what}`, done: `${done} ${what}`, changes };
  return change({
    ...intent,
    operations: [certbot(args)],
    async after(now, results): Promise<Outcome | Change> {
      const trouble = failureOf(results);
      if (trouble !== undefined) return failed(`Could not ${intent.todo}: ${trouble}`);
      const [[issued] = [], verdict] = await Promise.all([
        certificatesIn(now, `${live}/cert.pem`),
        check({ ...args, renew: 0 }, now),
      ]);
      if (!issued || issued.serialNumber === old?.serialNumber)
        return failed(`certbot succeeded, but left no new certificate in ${live}.`);
      if (verdict.kind === 'right') return succeeded(intent.done, changes);
      // Only the change that sets the new key's attributes has no `after`.
      if (verdict.kind === 'cannot' || verdict.after)
        return failed(
          `${intent.done}, but then: ${verdict.kind === 'cannot' ? verdict.because : `it would still ${verdict.todo}`}`,
          changes,
        );
      return {
        ...verdict,
        after(_, last) {
          const why = failureOf(last);
          return Promise.resolve(
            why === undefined
              ? succeeded(intent.done, changes)
              : failed(`${intent.done}, but could not ${verdict.todo}: ${why}`, changes),
          );
        },
      };
    },
  });
}

export const acmeCert = defineState({
  name: 'acme.cert',
  summary:
    "certbot has a certificate for these names from an ACME authority, such as Let's Encrypt. The step agrees to its terms.",
  example:
    'www.example.org:\n  acme.cert:\n    - aliases: [example.org]\n    - email: admin@example.org\n    - webroot: /var/www/html\n    - renew: 30\n',
  platforms: ['posix'],
  effects: 'files-and-commands',
  schema,
  prepare,
  // There is no removal, because the certificate's folder holds its private key.
  owns: (args) => [
    {
      ...presentThing('ACME certificate', args.certname, undefined, {
        names: [...args.domains].sort().join(),
        server: args.server,
        keysize: args.keysize,
        ...attributeWants(keyAttributes(args)),
      }),
      exists: (host) => host.exists(pathsOf(args).live),
      paths: () => Object.values(pathsOf(args)),
    },
  ],
  check,
});
