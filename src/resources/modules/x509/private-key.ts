import type { KeyObject } from 'node:crypto';
import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { absolutePath, octalMode } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { cannot, change, failureOf, type Changes, type Verdict } from '../../api/verdict.js';
import { contentOnHost } from '../../files/source/on-host.js';
import { attributeChanges } from '../../files/write/attributes.js';
import { backupsBeside } from '../../files/write/backup.js';
import { attributeWants } from '../../files/write/things.js';
import { keepContent } from '../../files/write/write.js';
import {
  couldNot,
  fileArguments,
  installation,
  passphrase,
  placeOf,
  type Intent,
  type Place,
} from './install.js';
import { call, publicKeyIn } from './openssl.js';

const schema = z.strictObject({
  name: absolutePath.describe('The file.'),
  algo: z
    .enum(['rsa', 'ec', 'ed25519', 'ed448'])
    .optional()
    .describe('A new key is `rsa` by default. A key of another kind than the given one is replaced.'),
  keysize: z
    .int()
    .optional()
    .describe('Bits for `rsa`, by default 2048. For `ec` it is 256, the default, or 384 or 521.'),
  passphrase: passphrase
    .optional()
    .describe('Encrypts the key. A key that has none yet is kept, and encrypted.'),
  new: z.boolean().default(false).describe('Replace the key whenever the step runs.'),
  overwrite: z.boolean().default(false).describe('Replace a file that cannot be read as a key.'),
  mode: octalMode.prefault('400').describe('Its permissions.'),
  ...fileArguments,
});

type Args = z.output<typeof schema>;

const CURVE_BITS: Readonly<Record<string, number>> = { prime256v1: 256, secp384r1: 384, secp521r1: 521 };

interface Kind {
  readonly algo: string;
  readonly keysize: number | undefined;
}

const kindOf = ({ asymmetricKeyType: algo, asymmetricKeyDetails: details }: KeyObject): Kind => ({
  algo: algo ?? 'unknown',
  keysize: details?.modulusLength ?? CURVE_BITS[details?.namedCurve ?? ''],
});

const shown = ({ algo, keysize }: Kind): string => (keysize === undefined ? algo : `${algo} ${keysize}`);

/** What the step does not give is taken from the old key, so that leaving out an argument never replaces one. */
function wantedKind(args: Args, old: Kind | undefined): Kind {
  const algo = args.algo ?? old?.algo ?? 'rsa';
  const usual = { rsa: 2048, ec: 256 }[algo];
  return { algo, keysize: args.keysize ?? (algo === old?.algo ? old.keysize : usual) };
}

function generatorOptions({ algo, keysize }: Kind): string {
  const size = { rsa: ' -pkeyopt rsa_keygen_bits:', ec: ' -pkeyopt ec_paramgen_curve:P-' }[algo];
  return `-algorithm ${algo.toUpperCase()}${size === undefined ? '' : size + String(keysize)}`;
}

function prepare(args: Args): Args {
  const { keysize, algo = 'rsa' } = args;
  if (keysize === undefined) return args;
  if (algo === 'rsa' && (keysize < 2048 || keysize > 16384))
    throw new ArgumentError(
      'keysize',
      'an rsa key has from 2048 to 16384 bits. For a curve, add "algo: ec".',
    );
  if (algo === 'ec' && !Object.values(CURVE_BITS).includes(keysize))
    throw new ArgumentError('keysize', 'an ec key has 256, 384 or 521 bits.');
  if (algo.startsWith('ed'))
    throw new ArgumentError('keysize', `an ${algo} key has one size. Remove "keysize".`);
  return { ...args, algo };
}

async function check(args: Args, host: Host): Promise<Verdict> {
  const { name: file, passphrase: secret } = args;
  const [place, key, bare] = await Promise.all([
    placeOf(host, args),
    publicKeyIn(host, { kind: 'private_key', file, passphrase: secret }),
    secret && publicKeyIn(host, { kind: 'private_key', file }),
    requireProgram(host, 'openssl'),
  ]);
  const { found, attributes } = place;
  if (found.entry?.size && typeof key === 'string' && !args.overwrite && !args.new)
    return cannot(`${file} ${key}. It was left alone. To replace it, set "overwrite: true".`);

  const old = typeof key === 'string' ? undefined : kindOf(key);
  const kind = wantedKind(args, old);
  const isKept = old !== undefined && shown(old) === shown(kind) && !args.new;
  if (isKept && typeof bare !== 'object')
    return keepContent(host, found, args, attributes, `it holds a key (${shown(kind)})`);

  const ofKey: Changes = isKept
    ? { encrypted: { old: false, new: true } }
    : { key: { old: old ? shown(old) : found.entry && 'unreadable', new: shown(kind) } };
  const [todo, done] = isKept
    ? ['encrypt', 'encrypted']
    : found.entry
      ? ['replace', 'replaced']
      : ['create', 'created'];
  const intent = {
    todo: `${todo} the key (${shown(kind)})`,
    done: `${done} the key (${shown(kind)})`,
    changes: { ...ofKey, ...(await attributeChanges(host, found.entry, args, attributes)) },
  };
  const options = generatorOptions(kind);
  return generation(args, place, intent, {
    kind: 'run',
    ...call('new_key', { from: isKept ? found.path : '', options, passphrase: secret ?? '' }),
    label: `openssl ${isKept ? 'pkey -aes256' : `genpkey ${options}`}, for ${file}`,
  });
}

/** The host makes the key in a private folder, and then copies it into place by itself. */
const generation = (args: Args, place: Place, intent: Intent, generate: RunCommand): Verdict =>
  change({
    ...intent,
    operations: [{ ...generate, hidesOutput: true }],
    transient: true,
    async after(host, results) {
      const [result] = results;
      const folder = result?.status === 'done' ? (result.output?.stdout ?? '') : '';
      const content = /\/\.tssh-key-\w+$/.test(folder) && (await contentOnHost(host, `${folder}/key`));
      if (!content) return couldNot(intent, failureOf(results) ?? 'OpenSSL left no key.');
      return installation(host, content, {
        file: args,
        place,
        intent,
        cleanUp: { kind: 'run', command: ['rm', '-rf', '--', folder] },
        verify: (now) => check({ ...args, new: false }, now),
      });
    },
  });

export const privateKeyManaged = defineState({
  name: 'x509.private_key_managed',
  summary: 'A file holds a private key, which is made on the host and never leaves it.',
  example: '/etc/pki/web.key:\n  x509.private_key_managed:\n    - algo: ec\n    - makedirs: true\n',
  platforms: ['posix'],
  effects: 'files-and-commands',
  schema,
  prepare,
  // There is no removal, because a key cannot be made again.
  owns: (args) => [
    presentThing('path', args.name, undefined, {
      type: 'file',
      purpose: 'private key',
      algo: args.algo,
      keysize: args.keysize,
      ...attributeWants(args),
    }),
    ...backupsBeside(args),
  ],
  check,
});
