import { createHash, createHmac, randomInt } from 'node:crypto';
import { defineFunction, PyError, type PyValue } from '../../../../python/index.js';
import { fromBase64, hexDigest } from '../../../shared/texts.js';
import { asInt, asText } from '../../python/arguments.js';
import { asBuffer, Bytes } from '../../python/bytes.js';

const HASHES = ['md5', 'sha1', 'sha256', 'sha512'];
/** The namespace of Salt's `uuid` filter. */
const UUID_NAMESPACE = Buffer.from('91633ebf1c865e33935a28061f4b480e', 'hex');

function uuidOf(name: Buffer): string {
  const hash = createHash('sha1').update(UUID_NAMESPACE).update(name).digest();
  hash.writeUInt8((hash.readUInt8(6) & 0x0f) | 0x50, 6);
  hash.writeUInt8((hash.readUInt8(8) & 0x3f) | 0x80, 8);
  return hash.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function decodeBase64(text: string): PyValue {
  const data = fromBase64(text);
  if (!data) throw new PyError('This is not Base64: its length is no multiple of four.');
  const decoded = data.toString();
  return Buffer.from(decoded).equals(data) ? decoded : new Bytes(data);
}

const hmacOf = (text: PyValue, key: PyValue): Buffer =>
  createHmac('sha256', asBuffer(key)).update(asBuffer(text)).digest();

export const DIGEST_FILTERS = [
  ...HASHES.map((name) => defineFunction(name, ['instr'], ([value]) => hexDigest(name, asBuffer(value)))),
  defineFunction('base64_encode', ['instr'], ([value]) => asBuffer(value).toString('base64')),
  defineFunction('base64_decode', ['instr'], ([value]) => decodeBase64(asBuffer(value).toString())),
  defineFunction('uuid', ['val'], ([value]) => uuidOf(asBuffer(value))),
  defineFunction('hmac_compute', ['string', 'shared_secret'], ([text, key]) =>
    hmacOf(text, key).toString('hex'),
  ),
  defineFunction('hmac', ['string', 'shared_secret', 'challenge_hmac'], ([text, key, claimed]) =>
    hmacOf(text, key).equals(Buffer.from(asText(claimed), 'base64')),
  ),
  defineFunction('random_hash', ['size', 'hash_type?'], ([size, type]) => {
    const name = asText(type ?? 'md5');
    if (!HASHES.includes(name)) throw new PyError(`The hash must be one of ${HASHES.join(', ')}.`);
    const number = randomInt(Math.min(Math.max(asInt(size), 0) + 1, 2 ** 48 - 1));
    return hexDigest(name, String(number));
  }),
];
