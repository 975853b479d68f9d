import { z } from 'zod';
import { contentOf, type Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { download } from '../../files/source/download.js';
import { prepareSource } from '../../files/source/index.js';
import { rewrite } from '../../files/write/write.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { right, type Verdict } from '../../api/verdict.js';
import { armored, binary, publicKeysIn, type PublicKey } from './openpgp.js';

const LARGEST_KEY_BYTES = 8 * 2 ** 20;

export const keyId = z
  .string()
  .transform((text) => text.replace(/^0x|\s/g, '').toUpperCase())
  .refine(
    (hex) => /^(?:[\dA-F]{8}|[\dA-F]{16}|[\dA-F]{40}|[\dA-F]{64})$/.test(hex),
    'must be the id or fingerprint of a key',
  );

export const keyArguments = {
  key_url: z
    .string()
    .min(1)
    .optional()
    .describe('The signing key: a URL, a file of the state tree, or a path on the host.'),
  key_text: z.string().optional().describe('The signing key itself, armored.'),
  keyid: keyId
    .optional()
    .describe('The fingerprint that the key must have. Alone, it is fetched from `keyserver`.'),
  keyserver: z
    .string()
    .regex(
      /^(?:(?:hkps?|https?):\/\/)?[\w.-]+(?::\d+)?\/?$/,
      'must be a server, such as hkps://keyserver.ubuntu.com',
    )
    .optional()
    .describe('Without it, `keyserver.ubuntu.com`.'),
};

/** A repository's signing keys. They are fetched by the controller, so the host needs no curl or gpg. */
export interface SigningKey {
  /** Whether the keys that are `present` on the host are enough, so that nothing need be fetched. */
  suffice(present: readonly PublicKey[]): boolean;
  fetch(host: Host): Promise<PublicKey[]>;
}

type Written = z.output<z.ZodObject<typeof keyArguments>>;

export async function prepareKey(
  written: Written,
  ppa: string | undefined,
  tree: Preparation,
): Promise<SigningKey | undefined> {
  const { key_url: url, key_text: text, keyid: id, keyserver } = written;
  if (url !== undefined && text !== undefined)
    throw new ArgumentError('key_text', 'Give "key_url" or "key_text", not both.');
  if (text !== undefined) {
    if (publicKeysIn(Buffer.from(text)).length === 0)
      throw new ArgumentError('key_text', '"key_text" is not an OpenPGP public key.');
    return { suffice: () => false, fetch: () => keysOf(contentOf(text), 'key_text', id) };
  }
  if (url !== undefined) {
    const source = await prepareSource(url, { argument: 'key_url', skip_verify: true }, tree);
    return { suffice: () => false, fetch: async (host) => keysOf(await source.open(host), 'key_url', id) };
  }
  if (id === undefined && ppa === undefined) {
    if (keyserver !== undefined) throw new ArgumentError('keyserver', '"keyserver" needs a "keyid".');
    return undefined;
  }
  return {
    suffice: (present) => present.some(({ fingerprint }) => fingerprint.endsWith(id ?? '')),
    async fetch(host) {
      if (host.lookingAhead) throw new HostError('A download waits for its step.');
      const wanted = id ?? (await fingerprintOfPpa(ppa ?? '', tree));
      return keysOf(await download(lookupUrl(keyserver, wanted), tree), 'The key server', wanted);
    },
  };
}

function lookupUrl(server = 'keyserver.ubuntu.com', id: string): string {
  const [, scheme = 'hkps', name = '', port] = /^(?:(\w+):\/\/)?([^:/]+)(:\d+)?/.exec(server) ?? [];
  const origin = `${scheme.endsWith('s') ? 'https' : 'http'}://${name}${port ?? (scheme === 'hkp' ? ':11371' : '')}`;
  return `${origin}/pks/lookup?op=get&options=mr&search=0x${id}`;
}

async function fingerprintOfPpa(ppa: string, tree: Preparation): Promise<string> {
  const page = await download(
    `https://api.launchpad.net/1.0/~${ppa.replace('/', '/+archive/ubuntu/')}`,
    tree,
  );
  const found = /"signing_key_fingerprint": *"([\dA-F]{40})"/.exec(
    Buffer.from(await page.bytes()).toString(),
  )?.[1];
  if (found === undefined) throw new HostError(`Launchpad names no key for ppa:${ppa}. Give its "keyid".`);
  return found;
}

async function keysOf(content: Content, origin: string, id: string | undefined): Promise<PublicKey[]> {
  const keys = content.size > LARGEST_KEY_BYTES ? [] : publicKeysIn(await content.bytes());
  if (keys.length === 0) throw new HostError(`${origin} gave something that is not an OpenPGP public key.`);
  if (id === undefined) return keys;
  const fitting = keys.filter(({ fingerprint }) => fingerprint.endsWith(id));
  if (new Set(fitting.map(({ fingerprint }) => fingerprint)).size === 1) return fitting;
  const found = keys.map(({ fingerprint }) => fingerprint).join(', ');
  throw new HostError(`${origin} gave ${found}, where the one key ${id} was wanted. Nothing was trusted.`);
}

/** The verdict for the key file at `path`, and its keys. The file is ASCII-armored if its name ends in `.asc`. */
export async function keyFile(key: SigningKey, path: string, host: Host): Promise<[Verdict, PublicKey[]]> {
  const [found, bytes] = await Promise.all([host.hash(path), host.read(path)]);
  const present = publicKeysIn(bytes ?? Buffer.of());
  const keys = key.suffice(present) ? present : await key.fetch(host);
  const isArmored = path.endsWith('.asc');
  const hasForm = isArmored === Buffer.from(bytes ?? []).includes('-----BEGIN PGP');
  if (hasForm && binary(keys).equals(binary(present))) return [right('the key is there'), keys];
  const content = contentOf(isArmored ? armored(keys) : binary(keys));
  const options = { name: path, makedirs: true, dir_mode: 0o755, show_changes: false };
  return [await rewrite(host, found, content, options, { mode: 0o644 }), keys];
}
