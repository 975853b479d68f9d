import type { X509Certificate } from 'node:crypto';
import { z } from 'zod';
import { absolutePath, listOf, octalMode, plainText } from '../../api/arguments.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { atMostOne } from '../../api/exclusive.js';
import type { DesiredFile } from '../../files/write/write.js';
import { configsOf, fieldArguments, isAttribute, subjectOf } from './fields.js';
import { fileArguments, keyPath, passphrase } from './install.js';
import { parseCertificates, type KeyFile } from './openssl.js';
import { minions, readPolicy } from './policy.js';
import type { Order, Signer } from './signer.js';

const pathOrPem = plainText.regex(
  /^\/|-----BEGIN CERTIFICATE-----/,
  'must be an absolute path, or a certificate as PEM text',
);

export const schema = z.strictObject({
  name: absolutePath.describe('The file.'),
  signing_private_key: keyPath
    .optional()
    .describe('The file of the key that signs. Without `signing_cert`, the certificate is for this key.'),
  signing_private_key_passphrase: passphrase.optional().describe("That key's passphrase."),
  signing_cert: keyPath.optional().describe("The file of the authority's certificate."),
  ca_server: z.string().optional().describe('The inventory host that has those two files, and signs.'),
  signing_policy: z
    .string()
    .optional()
    .describe("An entry of the host's var `x509_signing_policies`, whose arguments take precedence."),
  private_key: keyPath.optional().describe('The file of the key that an authority certifies.'),
  private_key_passphrase: passphrase.optional().describe("That key's passphrase."),
  public_key: keyPath.optional().describe('The file of a public key, instead of `private_key`.'),
  csr: keyPath
    .optional()
    .describe('The file of a request, instead of `private_key`. Only its public key is used.'),
  days_valid: z
    .int()
    .min(1)
    .max(1_000_000)
    .optional()
    .describe('How long a new certificate is valid. The default is 365.'),
  days_remaining: z
    .int()
    .min(0)
    .optional()
    .describe(
      'Renew it once fewer days are left. The default is 90, or a third of a `days_valid` below 270.',
    ),
  digest: z
    .enum(['sha224', 'sha256', 'sha384', 'sha512'])
    .optional()
    .describe("The signature's hash, by default `sha256`. An Edwards key has its own."),
  append_certs: z
    .union([pathOrPem, z.array(pathOrPem)])
    .optional()
    .describe('Certificates to follow it in the file, each a path on the host or PEM text.'),
  ...fieldArguments,
  mode: octalMode.optional().describe('Its permissions. Without it, those it has, or those of the umask.'),
  ...fileArguments,
});

const policySchema = schema
  .pick({
    signing_private_key: true,
    signing_private_key_passphrase: true,
    signing_cert: true,
    days_valid: true,
    digest: true,
    append_certs: true,
  })
  .extend({ minions, ...fieldArguments });

type Written = z.output<typeof schema> & { readonly signing_private_key: string };

function withPolicy(args: z.output<typeof schema>, tree: Preparation): Written {
  const policy = args.signing_policy === undefined ? {} : readPolicy(args.signing_policy, policySchema, tree);
  const given = Object.fromEntries(
    Object.entries<unknown>(policy).filter(([, value]) => value !== undefined),
  );
  // The step's `subject` would hide the policy's attributes.
  const merged = { ...args, ...(Object.keys(given).some(isAttribute) && { subject: undefined }), ...given };
  const { signing_private_key } = merged;
  if (signing_private_key !== undefined) return { ...merged, signing_private_key };
  throw new ArgumentError(
    'name',
    'add "signing_private_key", the file of the key that signs the certificate.',
  );
}

export interface Args {
  readonly file: DesiredFile;
  readonly key: KeyFile;
  readonly signer: Signer;
  readonly order: Order;
  /** The configuration for `wanted_fields`. */
  readonly sample: string;
  readonly daysRemaining: number;
  /** Each is a path on the host, or certificates that the step gave as text. */
  readonly chain: readonly (string | X509Certificate[])[];
}

function keyOf(args: Written): KeyFile {
  const kind = atMostOne(args, ['private_key', 'public_key', 'csr']);
  const file = kind && args[kind];
  if (args.signing_cert !== undefined) {
    if (kind && file) return { kind, file, passphrase: args.private_key_passphrase };
    throw new ArgumentError('signing_cert', 'say which key the certificate is for, with "private_key".');
  }
  if (args.ca_server !== undefined)
    throw new ArgumentError(
      'ca_server',
      `add "signing_cert", the file of the authority's certificate on ${args.ca_server}.`,
    );
  if (kind && file !== args.signing_private_key)
    throw new ArgumentError(
      kind,
      `a self-signed certificate is for its "signing_private_key". Remove "${kind}", or add "signing_cert".`,
    );
  return {
    kind: 'private_key',
    file: args.signing_private_key,
    passphrase: args.signing_private_key_passphrase,
  };
}

function givenCertificates(text: string): X509Certificate[] {
  try {
    const certificates = parseCertificates(text, 'it');
    if (certificates.length > 0) return certificates;
  } catch {
    // Reported below, at the argument's line.
  }
  throw new ArgumentError('append_certs', 'this PEM text holds a damaged certificate.');
}

export function prepare(written: z.output<typeof schema>, tree: Preparation): Args {
  const args = withPolicy(written, tree);
  const {
    name,
    mode,
    user,
    group,
    makedirs,
    dir_mode,
    check_cmd,
    backup,
    ca_server: server,
    days_valid: days = 365,
    digest = 'sha256',
  } = args;
  const { signing: config, sample } = configsOf(args);
  return {
    file: { name, mode, user, group, makedirs, dir_mode, check_cmd, backup },
    key: keyOf(args),
    signer: {
      key: args.signing_private_key,
      passphrase: args.signing_private_key_passphrase,
      certificate: args.signing_cert,
      server:
        server === undefined ? undefined : { name: server, inspect: tree.inspectorOf(server, 'ca_server') },
    },
    order: { subject: subjectOf(args), config, days, digest },
    sample,
    daysRemaining: args.days_remaining ?? Math.min(90, days / 3),
    chain: listOf(args.append_certs).map((each) => (each.startsWith('/') ? each : givenCertificates(each))),
  };
}
