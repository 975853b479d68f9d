import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { LIMITS } from '../input/limits.js';
import { InputError } from '../input/problem.js';
import { systemReason } from '../input/system-error.js';
import { decrypt, encrypt } from './age-keys.js';

/** An `!age` tag with its value, as a block or in quotes. The groups are what comes before the armor, and the armor. */
const VALUE =
  /(!age\s+(?:&\S+\s+)?(?:\|[-+\d]*[ \t]*(?:#.*)?\r?\n\s*|["']))(-----BEGIN AGE ENCRYPTED FILE-----[^]*?-----END AGE ENCRYPTED FILE-----)/g;

/** The files that tssh reads `!age` values from. */
const SUFFIX = /\.(?:ya?ml|sls)$|^[^.]*$/i;

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return filesBelow(path);
    return entry.isFile() && SUFFIX.test(entry.name) && statSync(path).size <= LIMITS.fileBytes ? [path] : [];
  });
}

/**
 * Encrypts each `!age` value below `root` again for `recipients`, and leaves all else in the files as it is. No file is
 * written unless every value could be decrypted. Returns the number of values in each file.
 */
export async function rekey(root: string, recipients: readonly string[]): Promise<Record<string, number>> {
  const edits: { path: string; bytes: Buffer; count: number }[] = [];
  for (const path of filesBelow(root).sort()) {
    const bytes = readFileSync(path);
    const file = relative(root, path);
    if (bytes.includes('!age', 0, 'utf16le'))
      throw new InputError('secret', {
        message: `${file} is UTF-16. Save it as UTF-8 first. No file was changed.`,
      });
    // Latin-1 gives every byte back as it was, and the armor is ASCII.
    const text = bytes.toString('latin1');
    const armors: string[] = [];
    for (const { 0: whole, 2: armor = '', index } of text.matchAll(VALUE)) {
      const lineBreak = /(?:\\n|\r?\n)\s*/.exec(armor)?.[0] ?? '\n';
      try {
        const plain = decrypt(Buffer.from(armor.replace(/(?:\\n|\r?\n)\s*/g, '\n')));
        armors.push((await encrypt(plain, recipients)).trimEnd().replaceAll('\n', lineBreak));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const at = {
          file,
          line: text.slice(0, index).split('\n').length,
          text: whole.split(/\r?\n/, 1).join(''),
        };
        throw new InputError('secret', { message: `${error.message} No file was changed.`, at });
      }
    }
    const count = armors.length;
    const fresh = text.replace(VALUE, (_, before: string) => before + (armors.shift() ?? ''));
    if (count > 0) edits.push({ path, bytes: Buffer.from(fresh, 'latin1'), count });
  }

  // All are written before any is renamed, so that a full disk leaves every file as it was.
  const suffix = `.${randomBytes(4).toString('hex')}.tmp`;
  try {
    for (const { path, bytes } of edits)
      writeFileSync(path + suffix, bytes, { mode: statSync(path).mode, flag: 'wx', flush: true });
    for (const { path } of edits) renameSync(path + suffix, path);
  } catch (error) {
    for (const { path } of edits) rmSync(path + suffix, { force: true });
    throw new InputError('secret', { message: `The files cannot be written: ${systemReason(error)}.` });
  }
  return Object.fromEntries(edits.map(({ path, count }) => [relative(root, path), count]));
}
