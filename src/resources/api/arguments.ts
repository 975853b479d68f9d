import { z } from 'zod';
import { isWindowsPath, windowsNameFlaw } from '../../platform/api/windows-names.js';
import { posixOnly, withRule } from './platform-rules.js';

/** Text without NUL. A system call would take a NUL for the end of the text. */
export const plainText = z.string().refine((text) => !text.includes('\0'), 'must not hold a NUL character');

export const absolutePath = plainText.refine(
  (path) => path.startsWith('/'),
  'must be an absolute path, beginning with /',
);

/** An absolute path in the form of the host's platform, for functions that run on both POSIX and Windows. */
export const hostPath = withRule(
  plainText.refine(
    (path) => path.startsWith('/') || isWindowsPath(path),
    'must be an absolute path, beginning with / or, on Windows, with a drive',
  ),
  {
    flawOn(platform, path: string) {
      if (platform === 'posix') return path.startsWith('/') ? undefined : 'must begin with / on a posix host';
      return isWindowsPath(path)
        ? windowsNameFlaw(path)
        : 'must begin with a drive such as C:\\ on a windows host';
    },
  },
);

/** `644`, `0644` and `'0644'` are the same bits. */
export const octalMode = posixOnly(
  z
    .string()
    .regex(/^(?:0o?)?[0-7]{1,4}$/, 'must be octal permission bits, such as 644')
    .transform((digits) => parseInt(digits.replace('o', ''), 8)),
);

export const accountName = posixOnly(
  z.string().regex(/^[^-:\p{Cc}][^:\p{Cc}]*$/u, 'must be the name or number of an account'),
);

/** Text that goes into one line of a file. It is trimmed, so the final newline of a YAML block scalar is allowed. */
export const oneLine = z
  .string()
  .trim()
  .regex(/^[\t\P{Cc}]*$/u, 'must be one line, with no control characters');

/** One item or a list of them, as a list. */
export const listOf = <Item>(given: Item | readonly Item[] | undefined): Item[] =>
  given === undefined ? [] : ([given].flat() as Item[]);
