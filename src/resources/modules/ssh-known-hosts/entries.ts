import { createHash, createHmac } from 'node:crypto';

export interface HostKey {
  readonly type: string;
  /** Base64. */
  readonly key: string;
}

const hashed = (name: string, salt: Buffer): string =>
  `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;

const isName = (written: string, name: string): boolean =>
  written ===
  (written.startsWith('|1|') ? hashed(name, Buffer.from(written.split('|')[2] ?? '', 'base64')) : name);

/** The key that `line` has for `name`. Comments, wildcard patterns and `@` marker lines never match. */
export function keyIn(line: string, name: string): HostKey | undefined {
  const [, names = '', type = '', key = ''] = /^\s*([^\s#@]\S*)\s+(\S+)\s+(\S+)/.exec(line) ?? [];
  return names.split(',').some((written) => isName(written, name)) ? { type, key } : undefined;
}

/** Removes `name` from the lines whose key `isOld`. A line stays if it has other names. */
export function withoutName(
  lines: readonly string[],
  name: string,
  isOld: (key: HostKey) => boolean,
): string[] {
  return lines.flatMap((line) => {
    const key = keyIn(line, name);
    if (!key || !isOld(key)) return [line];
    const [written = ''] = /\S+/.exec(line) ?? [];
    const others = written.split(',').filter((other) => !isName(other, name));
    return others.length === 0 ? [] : [line.replace(/\S+/, () => others.join())];
  });
}

/** The salt follows from the entry, so that an apply writes the very line that its plan showed. */
export const lineFor = (name: string, { type, key }: HostKey, hidden: boolean): string =>
  `${hidden ? hashed(name, createHmac('sha1', key).update(name).digest()) : name} ${type} ${key}`;

/** A fingerprint may be OpenSSH's `SHA256:...`, or the hex pairs of a SHA-256 or MD5 hash. */
export function hasFingerprint({ key }: HostKey, fingerprint: string): boolean {
  const digest = (algorithm: string): Buffer =>
    createHash(algorithm).update(Buffer.from(key, 'base64')).digest();
  const hex = fingerprint.replace(/^MD5:|:/g, '').toLowerCase();
  if (hex === digest('sha256').toString('hex') || hex === digest('md5').toString('hex')) return true;
  return fingerprint.replace(/^SHA256:|=$/g, '') === digest('sha256').toString('base64').replace('=', '');
}
