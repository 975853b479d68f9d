// What Jinja's filters and Handlebars' helpers both make of a text.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';

export const hexDigest = (algorithm: string, data: string | Buffer): string =>
  createHash(algorithm).update(data).digest('hex');

/** Like Python, it passes over characters that Base64 lacks. Returns undefined if the rest is no multiple of four. */
export function fromBase64(text: string): Buffer | undefined {
  const digits = text.replace(/[^A-Za-z\d+/=]/g, '');
  return digits.length % 4 === 0 ? Buffer.from(digits, 'base64') : undefined;
}

/** Python's `posixpath.basename`, which is empty for a path that ends with `/`. */
export const basename = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Python's `posixpath.dirname`, which is empty for a path without `/`. */
export const dirname = (path: string): string => (path.includes('/') ? posix.dirname(`${path}x`) : '');
