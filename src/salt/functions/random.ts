// The `random.*` and `hashutil.*` functions.
import { createHash, createHmac, getHashes, randomInt } from 'node:crypto';
import {
  checkTextLength,
  defineFunction,
  isTruthy,
  iterate,
  PyError,
  str,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import { Random } from '../../python/random.js';
import type { Minion } from '../minion.js';

const PRINTABLE =
  Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)).join('') + '\t\n\r\v\f';
const CLASSES = [/[a-z]/g, /[A-Z]/g, /\d/g, /[^\sA-Za-z\d]/g, /\s/g];

function integer(value: PyValue): number {
  if (/^-?\d+$/.test(str(value))) return Number(str(value));
  throw new PyError(`"${str(value)}" is not a whole number.`);
}

function digestOf(text: PyValue, algorithm: PyValue): string {
  if (!getHashes().includes(str(algorithm))) throw new PyError(`There is no hash "${str(algorithm)}".`);
  return createHash(str(algorithm)).update(str(text)).digest('hex');
}

const base64Of = (text: PyValue): string => Buffer.from(str(text)).toString('base64');
const sampler = (seed: PyValue): Random => new Random(seed === null ? null : digestOf(seed, 'sha512'));

export const randomFunctions = (minion: Minion): PyFunction[] => [
  defineFunction('random.hash', ['value', 'algorithm?'], ([text, algorithm = 'sha512']) =>
    digestOf(text, algorithm),
  ),
  defineFunction('random.str_encode', ['value', 'encoder?'], ([text, encoder = 'base64']) => {
    if (encoder !== 'base64') throw new PyError('random.str_encode knows only base64.');
    return base64Of(text);
  }),
  defineFunction(
    'random.get_str',
    ['length?', 'chars?', 'lowercase?', 'uppercase?', 'digits?', 'punctuation?', 'whitespace?', 'printable?'],
    ([
      length = 20,
      chars = null,
      lower = true,
      upper = true,
      digits = true,
      marks = true,
      spaces = false,
      all = false,
    ]) => {
      const wanted = [lower, upper, digits, marks, spaces].map(isTruthy);
      const ofClasses = CLASSES.flatMap((kind, index) =>
        wanted[index] ? (PRINTABLE.match(kind) ?? []) : [],
      );
      const alphabet = isTruthy(all)
        ? Array.from(PRINTABLE)
        : isTruthy(chars)
          ? Array.from(str(chars))
          : ofClasses;
      if (alphabet.length === 0) throw new PyError('random.get_str has no characters to choose from.');
      checkTextLength(integer(length));
      return Array.from({ length: integer(length) }, () => alphabet[randomInt(alphabet.length)]).join('');
    },
  ),
  defineFunction(
    'random.rand_int',
    ['start?', 'end?', 'seed?'],
    ([start = 1, end = 10, seed = null]) =>
      integer(start) + new Random(seed).below(integer(end) - integer(start) + 1),
  ),
  defineFunction('random.seed', ['range?', 'hash?'], ([limit = 10, seed = null]) =>
    new Random(seed ?? minion.host.name).below(integer(limit)),
  ),
  defineFunction('random.sample', ['value', 'size', 'seed?'], ([items, size, seed = null]) =>
    sampler(seed).sample(iterate(items), integer(size)),
  ),
  defineFunction('random.shuffle', ['value', 'seed?'], ([items, seed = null]) =>
    sampler(seed).sample(iterate(items), iterate(items).length),
  ),
  defineFunction(
    'random.shadow_hash',
    ['crypt_salt?', 'password?', 'algorithm?'],
    async ([salt = null, password = null, algorithm = 'sha512']) => {
      if (password === null) throw new PyError('random.shadow_hash needs a "password".');
      if (algorithm !== 'sha512' && algorithm !== 'sha256')
        throw new PyError('random.shadow_hash knows sha512 and sha256.');
      if (salt !== null && !/^[A-Za-z\d./]+$/.test(str(salt)))
        throw new PyError('A salt has letters, digits, "." and "/".');
      const { encrypt } = await import('unixcrypt');
      return encrypt(
        str(password),
        `$${algorithm === 'sha512' ? 6 : 5}${salt === null ? '' : `$${str(salt)}`}`,
      );
    },
  ),
];

const hmacOf = (text: PyValue, key: PyValue): Buffer =>
  createHmac('sha256', str(key)).update(str(text)).digest();

export const hashFunctions = (): PyFunction[] => [
  ...['md5', 'sha256', 'sha512'].map((algorithm) =>
    defineFunction(`hashutil.${algorithm}_digest`, ['instr'], ([text]) => digestOf(text, algorithm)),
  ),
  defineFunction('hashutil.digest', ['instr', 'checksum?'], ([text, algorithm = 'md5']) =>
    digestOf(text, algorithm),
  ),
  defineFunction('hashutil.base64_b64encode', ['instr'], ([text]) => base64Of(text)),
  defineFunction('hashutil.base64_encodestring', ['instr'], ([text]) =>
    base64Of(text).replace(/.{1,76}/g, '$&\n'),
  ),
  ...['base64_b64decode', 'base64_decodestring'].map((name) =>
    defineFunction(`hashutil.${name}`, ['instr'], ([text]) => Buffer.from(str(text), 'base64').toString()),
  ),
  defineFunction('hashutil.hmac_compute', ['string', 'shared_secret'], ([text, key]) =>
    hmacOf(text, key).toString('hex'),
  ),
  defineFunction(
    'hashutil.hmac_signature',
    ['string', 'shared_secret', 'challenge_hmac'],
    ([text, key, claimed]) => hmacOf(text, key).equals(Buffer.from(str(claimed), 'base64')),
  ),
];
