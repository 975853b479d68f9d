import { readFileSync, statSync } from 'node:fs';
import { formatBytes, LIMITS } from './limits.js';
import { InputError, type InputErrorCode } from './problem.js';
import { systemReason } from './system-error.js';

/** Reads one of the user's files as text with LF line ends. */
export function readTextFile(path: string, shownAs: string, code: InputErrorCode): string {
  return decodeText(readBytes(path, shownAs, code), shownAs, code).replace(/\r\n?/g, '\n');
}

/** Decodes UTF-8, or UTF-16 with a byte order mark. The mark is dropped and line ends are left alone. */
export function decodeText(bytes: Uint8Array, shownAs: string, code: InputErrorCode): string {
  const encoding = encodingOf(bytes);
  const refuse = (text: string, flaw: string): InputError => {
    const lines = text.split('\n');
    const index = lines.findIndex((line) => line.includes(flaw));
    return new InputError(code, {
      message: `this line is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`,
      at: { file: shownAs, line: index + 1, text: (lines[index] ?? '').replace(/\p{Cc}/gu, '') },
    });
  };
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refuse(new TextDecoder(encoding).decode(bytes), '\uFFFD');
  }
  if (text.includes('\0')) throw refuse(text, '\0');
  return text;
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // YAML's rule for UTF-16 without a mark: a file begins with an ASCII character.
  if (first && second === 0) return 'utf-16le';
  if (first === 0 && second) return 'utf-16be';
  return 'utf-8';
}

export function readBytes(path: string, shownAs: string, code: InputErrorCode): Uint8Array {
  let reason: string;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) reason = 'it is a folder, not a file';
    else if (!stats.isFile()) reason = 'it is not a regular file';
    else if (stats.size <= LIMITS.fileBytes) return readFileSync(path);
    else
      reason = `it is larger than the limit of ${formatBytes(LIMITS.fileBytes)}. Split it into several files`;
  } catch (error) {
    reason = systemReason(error);
  }
  throw new InputError(code, { message: `${shownAs}: cannot be read: ${reason}.` });
}
