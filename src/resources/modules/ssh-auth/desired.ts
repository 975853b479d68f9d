import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName, listOf, oneLine } from '../../api/arguments.js';
import { prepareSource, sourceArguments, type Source } from '../../files/source/index.js';
import { templateArguments } from '../../files/source/template.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { areOptions, readBareKey, readKey, typeIn, type Key } from './key-line.js';

export const keySchema = z.strictObject({
  name: oneLine.describe('The public key: a whole line of a `.pub` file, or only its base64 part.'),
  user: accountName.describe('Whose file it is.'),
  enc: z
    .string()
    .regex(/^[\w@.-]+$/, 'must be a key type, such as ssh-ed25519')
    .optional()
    .describe("The key's type. Without it, that is read from the key."),
  comment: oneLine.optional().describe('The text after the key. Without it, the one that is there stays.'),
  options: z
    .union([oneLine, z.array(oneLine)])
    .optional()
    .describe('Its restrictions, such as `no-pty` or `from="10.0.0.0/8"`.'),
  config: oneLine
    .min(1)
    .default('.ssh/authorized_keys')
    .describe("The file, from the user's home. `%u` and `%h` are the user and the home."),
  ...sourceArguments,
  ...templateArguments,
});
type Arguments = z.output<typeof keySchema>;

export interface DesiredKeys extends Pick<Arguments, 'user' | 'config'> {
  /** The keys that are known without the host: all but those of a URL or of a file on the host. */
  readonly known: readonly Key[];
  keys(host: Host): Promise<readonly Key[]>;
}

export async function prepareKeys(args: Arguments, tree: Preparation): Promise<DesiredKeys> {
  const { user, config } = args;
  const options = listOf(args.options).join(',');
  if (options !== '' && !areOptions(options))
    throw new ArgumentError(
      'options',
      'an option has a space outside quotes, or a quote that is not closed.',
    );
  const amended = (key: Key): Key => ({
    ...key,
    options: options || key.options,
    comment: args.comment ?? key.comment,
  });
  if (args.source === undefined) {
    const key = amended(namedKey(args));
    return { user, config, known: [key], keys: () => Promise.resolve([key]) };
  }
  const source = await prepareSource(args.source, args, tree);
  const text =
    typeof source.identity === 'object' ? new TextDecoder().decode(await source.identity.bytes()) : '';
  const known = text
    .split(/\r?\n/)
    .flatMap((line) => readKey(line) ?? [])
    .map(amended);
  return { user, config, known, keys: async (host) => (await keysIn(source, host)).map(amended) };
}

function namedKey({ name, enc }: Arguments): Key {
  const fullEnc = enc && /^(?:rsa|dss|ed25519)$/.test(enc) ? `ssh-${enc}` : enc;
  const key = readKey(name) ?? readBareKey(name, fullEnc ?? 'ssh-rsa');
  if (!key?.blob.startsWith('AAAA'))
    throw new ArgumentError(
      'name',
      'this is no public key. Give a line of a .pub file as "name", or the file as "source".',
    );
  const type = typeIn(key.blob) ?? key.type;
  const claimed = [key.type, fullEnc === 'ecdsa' && type.startsWith(fullEnc) ? type : fullEnc];
  const wrong = claimed.find((each) => each !== undefined && each !== type);
  if (wrong)
    throw new ArgumentError(
      enc ? 'enc' : 'name',
      `the key is of the type ${type}, not ${wrong}, so sshd would ignore it.`,
    );
  return key;
}

async function keysIn(source: Source, host: Host): Promise<Key[]> {
  const text = new TextDecoder().decode(await (await source.open(host)).bytes());
  const keys = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^\s*(?:#|$)/.test(line)) return [];
    const key = readKey(line);
    if (!key) throw new HostError(`Line ${index + 1} of the source is no public key.`);
    return [key];
  });
  if (keys.length === 0) throw new HostError('The source holds no public key.');
  return [...new Map(keys.map((key) => [key.blob, key])).values()];
}
