import { z } from 'zod';
import { anyValue, valueMap } from '../input/schema/bind.js';
import { duration } from '../input/schema/duration.js';
import type { Node } from '../input/node.js';
import { Secret } from '../secrets/index.js';
import { Scalar, type ValueMap } from '../input/value.js';
import type { SshOption } from '../transport/ssh-config/index.js';
import type { Password } from '../transport/transport.js';
import { parseHops } from './jump.js';
import { addressFlaw, nameFlaw, userFlaw } from './names.js';

const checkedText = (flawOf: (text: string) => string | undefined): z.ZodString =>
  z.string().superRefine((text, context) => {
    const flaw = flawOf(text);
    if (flaw) context.addIssue(flaw);
  });

const listOf = (item: z.ZodString): z.ZodType<string[]> =>
  z.preprocess((input) => (typeof input === 'string' ? [input] : input), z.array(item));

const port = z.union([z.number(), z.string()]).transform((written, context): number => {
  if (/^\s*\d+\s*$/.test(String(written)) && Number(written) >= 1 && Number(written) <= 65_535)
    return Number(written);
  context.addIssue(`must be a whole number from 1 to 65535, not ${JSON.stringify(written)}`);
  return z.NEVER;
});

const localPath = checkedText((path) => {
  if (path === '' || /\p{Cc}/u.test(path)) return 'must be the path of a file';
  return /^~[^/]/.test(path) ? 'must not use ~name. Write ~/ or the whole path' : undefined;
});

const timeout = duration.refine((ms) => ms > 0, 'must be longer than 0');

/** The schema of a password. A secret is passed on as it is, so that validation does not fetch it. */
const password = anyValue.transform((value, context): Password => {
  if (value instanceof Scalar) return value instanceof Secret ? value : value.text;
  context.addIssue('must be text');
  return z.NEVER;
});

const settings = z
  .strictObject({
    host: checkedText(addressFlaw),
    port,
    user: checkedText(userFlaw),
    identity_file: localPath,
    password,
    known_hosts: localPath,
    host_key_check: z.enum(['strict', 'accept-new']),
    connect_timeout: timeout,
    keepalive_timeout: timeout,
    ssh_config: localPath,
    jump: checkedText((list) =>
      parseHops(list)
        ? undefined
        : 'must be "none", or hosts with commas between them, each an inventory name or [user@]host[:port]',
    ),
    transport: z.enum(['ssh2', 'openssh', 'local']),
    sudo: z.boolean(),
    sudo_user: z.string().regex(/^\w[\w.@-]*$/, 'must be the name of a user'),
    sudo_password: password,
    forward_agent: z.boolean(),
    platform: z.enum(['posix', 'windows']),
    state_dir: z
      .string()
      .regex(
        /^(?:\/|[A-Za-z]:[\\/])\P{Cc}*[^\\/\p{Cc}][\\/]*$/u,
        'must be an absolute path on the host, other than /',
      ),
    project: z
      .string()
      .regex(/^\w[\w.-]{0,63}$/, 'must be a name of up to 64 letters, digits, dots, hyphens and underscores'),
    vars: valueMap,
  })
  .partial();

export const defaultsSchema = settings;
export const groupSchema = settings.extend({ hosts: listOf(z.string()).optional() });
export const hostSchema = settings.extend({ groups: listOf(checkedText(nameFlaw)).optional() });

export type Settings = Omit<z.output<typeof settings>, 'vars'>;

const BUILT_IN = {
  host_key_check: 'strict',
  connect_timeout: 10_000,
  keepalive_timeout: 30_000,
  sudo: false,
} as const satisfies Settings;

/** The settings and vars from one source: `defaults`, a group, the host's own entry, or a flag. */
export interface Layer {
  readonly level: 'defaults' | 'group' | 'host' | '--var' | '--user';
  readonly group?: string;
  readonly settings: Settings;
  readonly vars?: ValueMap;
  /** Absent for a flag. */
  readonly node?: Node;
  /** Whether `vars` may hold a template or an `!append`. */
  readonly hasTags?: boolean;
  /** Set if it was written for Ansible, whose rules its vars then follow. */
  readonly ansible?: 'file' | 'script';
  /** Among those of `defaults` and groups, a layer with a higher rank wins. Only `group_vars/` has one. */
  readonly rank?: number;
  readonly sshOptions?: readonly SshOption[];
}

export function settingsOf(
  layers: readonly Layer[],
): Settings & Required<Pick<Settings, keyof typeof BUILT_IN>> {
  return { ...BUILT_IN, ...statedIn(layers) };
}

/** Merges the layers' settings, without the built-in defaults. */
export function statedIn(layers: readonly Layer[]): Settings {
  const merged = {};
  for (const layer of layers) Object.assign(merged, layer.settings);
  return merged;
}
