import { createHash } from 'node:crypto';

/** A line of an authorized_keys file. */
export interface Key {
  readonly options?: string;
  readonly type: string;
  readonly blob: string;
  readonly comment?: string;
}

/** A key's options as sshd parses them: up to the first white space outside quotes. Only `\"` is an escape. */
const OPTIONS = String.raw`(?:[^\s"\\]|\\"|\\(?!")|"(?:\\"|\\(?!")|[^"\\])*")+`;
const TYPE = String.raw`(?:ssh|sk|ecdsa)-[\w@.-]+`;
const BLOB = String.raw`[A-Za-z\d+/]+=*`;
const LINE = new RegExp(String.raw`^\s*(?!#)(?:(${OPTIONS})\s+)??(${TYPE})\s+(${BLOB})(?:\s+(.*))?$`, 's');
const BARE = new RegExp(String.raw`^(${BLOB})(?:\s+(.*))?$`);

export const areOptions = (text: string): boolean => new RegExp(`^(?!#)${OPTIONS}$`).test(text);

export function readKey(line: string): Key | undefined {
  const [, options, type, blob, comment] = LINE.exec(line.trimEnd()) ?? [];
  return type && blob ? { options, type, blob, comment } : undefined;
}

/** Parses a key that is written without its type, which Salt allows. `type` is used if the key's bytes name none. */
export function readBareKey(text: string, type: string): Key | undefined {
  const [, blob, comment] = BARE.exec(text) ?? [];
  return blob === undefined ? undefined : { type: typeIn(blob) ?? type, blob, comment };
}

/** Reads the key's type from its bytes, which begin with the type's name. */
export function typeIn(blob: string): string | undefined {
  const bytes = Buffer.from(blob, 'base64');
  const name = bytes.length > 4 ? bytes.toString('latin1', 4, 4 + bytes.readUInt32BE()) : '';
  return new RegExp(`^${TYPE}$`).test(name) ? name : undefined;
}

export const lineOf = ({ options, type, blob, comment }: Key): string =>
  [options, type, blob, comment].filter(Boolean).join(' ');

export const fingerprintOf = ({ blob }: Key): string =>
  `SHA256:${createHash('sha256').update(blob, 'base64').digest('base64').replace(/=+$/, '')}`;

/** The key's line without the base64 part, for reports. */
export const outlineOf = (key: Key): string => lineOf({ ...key, blob: '' });
