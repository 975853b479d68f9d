// The arguments of acme.cert, and the certbot command that they make.
import { z } from 'zod';
import type { RunCommand } from '../../../platform/api/operation.js';
import { absolutePath, accountName, listOf, octalMode, oneLine } from '../../api/arguments.js';
import { atMostOne } from '../../api/exclusive.js';
import { ArgumentError } from '../../api/state.js';

export const STAGING = 'https://acme-staging-v02.api.letsencrypt.org/directory';

const domain = z
  .string()
  .regex(/^(?:\*\.)?[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)*\.?$/i, 'must be one domain name, in ASCII (xn--) form');

export const schema = z.strictObject({
  name: domain.describe('The domain name.'),
  aliases: z
    .union([domain, z.array(domain)])
    .optional()
    .describe('Further names in the certificate.'),
  certname: z
    .string()
    .regex(/^\w[\w.-]*$/, 'must be a name of letters, digits, ".", "_" and "-"')
    .optional()
    .describe('Its folder in `/etc/letsencrypt/live`. The default is `name`, without any `*.`.'),
  email: oneLine.min(1).optional().describe('The address for a new account.'),
  server: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("The authority's directory URL. The default is certbot's own, normally Let's Encrypt."),
  test_cert: z.boolean().default(false).describe("Use Let's Encrypt's staging server."),
  renew: z
    .union([z.int().min(0), z.boolean(), z.enum(['force', 'Force'])])
    .optional()
    .describe(
      'Renew once fewer days are left; by default, a third of its lifetime. `force` or `true` renews in every run.',
    ),
  keysize: z.int().min(2048).max(16384).optional().describe('Use an RSA key with this many bits.'),
  webroot: z
    .union([z.boolean(), absolutePath])
    .optional()
    .describe(
      "The running web server's folder, or `true` for the one in `cli.ini`. Without it, certbot listens itself.",
    ),
  preferred_challenges: oneLine.optional().describe('Such as `http` or `dns`.'),
  http_01_port: z.int().min(1).max(65535).optional().describe('The port on which certbot listens.'),
  http_01_address: oneLine.optional().describe('The address on which certbot listens.'),
  dns_plugin: z
    .string()
    .regex(/^[a-z][a-z\d-]*$/, 'must be the name of a plugin, such as cloudflare')
    .optional()
    .describe("Answer by DNS, with certbot's plugin `dns-NAME`."),
  dns_plugin_credentials: absolutePath.optional().describe("That plugin's file of credentials on the host."),
  owner: accountName.default('root').describe("The private key's owner."),
  group: accountName.default('root').describe("The private key's group."),
  mode: octalMode.prefault('640').describe("The private key's permissions."),
});

export type Args = z.output<typeof schema> & {
  readonly certname: string;
  readonly domains: readonly string[];
};

export function prepare(args: z.output<typeof schema>): Args {
  atMostOne(args, ['server', 'test_cert']);
  atMostOne(args, ['webroot', 'dns_plugin']);
  if (args.dns_plugin_credentials !== undefined && args.dns_plugin === undefined)
    throw new ArgumentError('dns_plugin_credentials', 'add "dns_plugin", to say which plugin these are for.');
  const domains = [args.name, ...listOf(args.aliases)].map((each) => each.toLowerCase().replace(/\.$/, ''));
  if (args.dns_plugin === undefined && domains.some((each) => each.startsWith('*')))
    throw new ArgumentError('name', 'a wildcard name can only be proved by DNS. Add "dns_plugin".');
  return { ...args, domains: [...new Set(domains)], certname: args.certname ?? args.name.replace('*.', '') };
}

/** The check has decided that a new certificate is due, so certbot is not left to decide that again. */
export function certbot(args: Args): RunCommand {
  const { webroot, dns_plugin: plugin, keysize } = args;
  const options: Record<string, string | number | boolean | undefined> = {
    'non-interactive': true,
    'agree-tos': true,
    'force-renewal': true,
    'cert-name': args.certname,
    domains: args.domains.join(','),
    server: args.server,
    'test-cert': args.test_cert,
    email: args.email,
    'register-unsafely-without-email': args.email === undefined,
    authenticator: webroot ? 'webroot' : plugin ? `dns-${plugin}` : 'standalone',
    'webroot-path': webroot !== true && webroot,
    [`dns-${plugin ?? ''}-credentials`]: args.dns_plugin_credentials,
    'key-type': keysize && 'rsa',
    'rsa-key-size': keysize,
    'preferred-challenges': args.preferred_challenges,
    'http-01-port': args.http_01_port,
    'http-01-address': args.http_01_address,
  };
  const words = Object.entries(options).flatMap(([name, value]) =>
    !value ? [] : value === true ? `--${name}` : `--${name}=${value}`,
  );
  return { kind: 'run', command: ['certbot', 'certonly', ...words] };
}
