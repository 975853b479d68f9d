import { PyError, PyFunction, PyObject, defineFunction, type PyValue } from '../../../python/index.js';
import { asText } from './arguments.js';

const CODECS = new Map<string, { readonly name: BufferEncoding; readonly beyond?: RegExp }>([
  ['utf8', { name: 'utf8' }],
  ['ascii', { name: 'latin1', beyond: /[\x80-\u{10ffff}]/gu }],
  ['latin1', { name: 'latin1', beyond: /[\u{100}-\u{10ffff}]/gu }],
  ['iso88591', { name: 'latin1', beyond: /[\u{100}-\u{10ffff}]/gu }],
  ['utf16le', { name: 'utf16le' }],
]);

function codecOf(
  encoding: PyValue = 'utf-8',
  errors: PyValue = 'strict',
): [BufferEncoding, (text: string) => string] {
  const name = asText(encoding, 'The encoding');
  const codec = CODECS.get(name.toLowerCase().replace(/[-_]/g, ''));
  if (!codec)
    throw new PyError(`The encoding "${name}" is not supported. Use utf-8, utf-16le, ascii or latin-1.`);
  const substitute = (): string => {
    if (errors === 'ignore' || errors === 'replace') return errors === 'ignore' ? '' : '?';
    throw new PyError(`This has a character that ${name} does not.`);
  };
  return [codec.name, (text) => (codec.beyond ? text.replace(codec.beyond, substitute) : text)];
}

export function encode(text: string, encoding?: PyValue, errors?: PyValue): Bytes {
  const [name, restrict] = codecOf(encoding, errors);
  return new Bytes(Buffer.from(restrict(text), name));
}

/** Returns the data of a `bytes` value, or encodes a text as UTF-8. */
export const asBuffer = (value: PyValue): Buffer =>
  value instanceof Bytes ? value.data : Buffer.from(asText(value));

/** The part of Python's `bytes` that a template needs to pass `.encode()` to a hash or to Base64. */
export class Bytes extends PyObject {
  readonly typeName = 'bytes';

  constructor(readonly data: Buffer) {
    super();
  }

  override getAttribute(name: string): PyValue | undefined {
    if (name === 'hex') return new PyFunction(name, () => this.data.toString('hex'), this);
    if (name !== 'decode') return undefined;
    const { call } = defineFunction(name, ['encoding?', 'errors?'], ([encoding, errors]) => {
      const [codec, restrict] = codecOf(encoding, errors);
      return restrict(this.data.toString(codec));
    });
    return new PyFunction(name, call, this);
  }

  override contents(): string[] {
    return [this.data.toString('latin1')];
  }

  override iterate(): PyValue[] {
    return [...this.data];
  }

  override equals(other: PyValue): boolean {
    return other instanceof Bytes && this.data.equals(other.data);
  }

  override repr(): string {
    const text = this.data.toString('latin1');
    const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
    const escape = (char: string): string => {
      if (char === quote || char === '\\') return `\\${char}`;
      if ('\n\r\t'.includes(char)) return JSON.stringify(char).slice(1, -1);
      return /[ -~]/.test(char) ? char : `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
    };
    return `b${quote}${text.replace(/[^]/g, escape)}${quote}`;
  }
}
