import type { Host } from '../../../platform/api/host.js';
import { absolutePath } from '../../api/arguments.js';
import { editLines, withOnly } from '../../files/edit/line-edit.js';
import { right, type Verdict } from '../../api/verdict.js';

export const fstabArgument = absolutePath
  .default('/etc/fstab')
  .describe('The table of mounts to make at boot.');

/** Both fstab and the kernel's table write white space in a field as octal. */
export const unescaped = (field: string): string =>
  field.replace(/\\([0-7]{3})/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 8)));
const escaped = (field: string): string =>
  field.replace(/[ \t\\]|^#/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);

export const lineOf = (fields: readonly string[]): string => fields.map(escaped).join('\t');

export const withoutEndSlash = (path: string): string => path.replace(/(?<=.)\/+$/, '');

/** The fields of an fstab line: device, mount point, type, options, dump and pass. Empty for a comment. */
export function fieldsOf(line: string): string[] {
  if (/^\s*(?:#|$)/.test(line)) return [];
  const [device = '', point = '', type = '', options = 'defaults', dump = '0', pass = '0'] = line
    .trim()
    .split(/\s+/)
    .map(unescaped);
  return [device, withoutEndSlash(point), type, options, dump, pass];
}

export const isFor =
  (point: string | undefined) =>
  (line: string): boolean =>
    fieldsOf(line)[1] === point;

export const linesIn = async (host: Host, file: string): Promise<string[]> =>
  Buffer.from((await host.read(file)) ?? [])
    .toString()
    .split('\n');

/** The options that the file has for a mount point. */
export async function savedOptions(host: Host, file: string, point: string): Promise<string | undefined> {
  return fieldsOf((await linesIn(host, file)).find(isFor(point)) ?? '')[3];
}

export const checkInFstab = (
  host: Host,
  file: string,
  fields: readonly string[],
  isOwn: (line: string) => boolean,
): Promise<Verdict> =>
  editLines(host, { name: file, ifMissing: 'create' }, (lines) => {
    const old = lines.filter(isOwn).map((line) => fieldsOf(line).join(' '));
    if (old.join('\n') === fields.join(' ')) return right('it is saved');
    return {
      lines: withOnly(lines, isOwn, lineOf(fields)),
      todo: `save it in ${file}`,
      done: `saved it in ${file}`,
      changes: { saved: { old: old[0] ?? null, new: fields.join(' ') } },
    };
  });

export const checkNotInFstab = (
  host: Host,
  file: string,
  isOwn: (line: string) => boolean,
): Promise<Verdict> =>
  editLines(host, { name: file, ifMissing: 'ignore' }, (lines) => {
    const old = lines.find(isOwn);
    if (old === undefined) return right('it is not saved');
    return {
      lines: lines.filter((line) => !isOwn(line)),
      todo: `remove it from ${file}`,
      done: `removed it from ${file}`,
      changes: { saved: { old: fieldsOf(old).join(' '), new: null } },
    };
  });
