import { z } from 'zod';
import { anyValue, valueMap } from '../source/bind.js';
import { duration } from '../source/duration.js';
import type { Node } from '../source/node.js';
import type { ValueMap } from '../source/value.js';
import { addressFlaw, nameFlaw, wordFlaw } from './names.js';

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
const unsupported = anyValue.refine(() => false, 'is not supported');

const settings = z
  .strictObject({
    host: checkedText(addressFlaw),
    port,
    user: checkedText(wordFlaw),
    identity_file: localPath,
    password: z.string(),
    known_hosts: localPath,
    host_key_check: z.enum(['strict', 'accept-new']),
    connect_timeout: timeout,
    keepalive_timeout: timeout,
    ssh_config: z.string().refine((file) => file === 'none', 'must be "none": a file is not supported'),
    jump: unsupported,
    transport: z
      .enum(['ssh2', 'openssh', 'local'])
      .refine((name) => name === 'ssh2', 'must be "ssh2": openssh and local are not supported'),
    sudo: z.boolean(),
    sudo_password: unsupported,
    forward_agent: z.boolean().refine((on) => !on, 'must be false: agent forwarding is not supported'),
    platform: z
      .enum(['posix', 'windows'])
      .refine((name) => name === 'posix', 'must be "posix": windows is not supported'),
    state_dir: z
      .string()
      .regex(/^\/\P{Cc}*[^/\p{Cc}]\/*$/u, 'must be an absolute path on the host, other than /'),
    vars: valueMap,
  })
  .partial();

export const defaultsSchema = settings;
export const groupSchema = settings.extend({ hosts: listOf(z.string()).optional() });
export const hostSchema = settings.extend({ groups: listOf(checkedText(nameFlaw)).optional() });

export type Settings = Omit<z.output<typeof settings>, 'vars'>;

export const BUILT_IN = {
  host_key_check: 'strict',
  connect_timeout: 10_000,
  keepalive_timeout: 30_000,
  sudo: false,
} as const satisfies Settings;

/** What one place says about a host. */
export interface Layer {
  readonly level: 'defaults' | 'group' | 'host' | '--var';
  readonly group?: string;
  readonly settings: Settings;
  readonly vars?: ValueMap;
  /** Absent for `--var`. */
  readonly node?: Node;
}

export function settingsOf(
  layers: readonly Layer[],
): Settings & Required<Pick<Settings, keyof typeof BUILT_IN>> {
  const merged = { ...BUILT_IN };
  for (const layer of layers) Object.assign(merged, layer.settings);
  return merged;
}
