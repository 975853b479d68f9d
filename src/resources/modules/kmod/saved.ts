// The files that list the modules to load at boot.
import type { Host } from '../../../platform/api/host.js';
import { right, type Verdict } from '../../api/verdict.js';
import { editLines } from '../../files/edit/line-edit.js';

const FOLDER = '/etc/modules-load.d';
const PLAIN_FILE = '/etc/modules';
const SALTS_FILE = `${FOLDER}/salt_managed.conf`;

/** The kernel takes `-` and `_` in a module's name for the same. */
export const canonical = (name: string): string => name.replaceAll('-', '_');

const moduleOf = (line: string): string => canonical(line.trim().split(/\s/, 1)[0] ?? '');

/** The file that gets new lines, and all that may list a module. */
export async function bootFiles(host: Host): Promise<{ own: string; all: string[] }> {
  const folder = await host.locate(FOLDER, { follow: true });
  if (!folder.entry) return { own: PLAIN_FILE, all: [PLAIN_FILE] };
  // A link is left out: Debian's leads to /etc/modules, and others lead to /dev/null.
  const listed = [...(await host.below(folder.path))]
    .filter(([path, { type }]) => type === 'file' && path.endsWith('.conf'))
    .map(([path]) => path);
  const own = listed.includes(SALTS_FILE) ? SALTS_FILE : `${FOLDER}/tssh.conf`;
  return { own, all: [...new Set([PLAIN_FILE, ...listed, own])] };
}

export async function checkSaved(host: Host, names: readonly string[]): Promise<Verdict> {
  const { own, all } = await bootFiles(host);
  const others = await Promise.all(all.filter((file) => file !== own).map((file) => host.read(file)));
  const elsewhere = others.flatMap((bytes) => new TextDecoder().decode(bytes ?? undefined).split('\n'));
  return editLines(host, { name: own, ifMissing: 'create' }, (lines) => {
    const saved = new Set([...elsewhere, ...lines].map(moduleOf));
    const missing = names.filter((name) => !saved.has(canonical(name)));
    if (missing.length === 0) return right('it is saved');
    const what = `${missing.join(', ')} in ${own}`;
    return {
      lines: [...lines, ...missing],
      todo: `save ${what}`,
      done: `saved ${what}`,
      changes: { saved: missing },
    };
  });
}

/** Gives a verdict for each file. With `comment`, a module's line stays as a comment. */
export async function checkNotSaved(
  host: Host,
  names: readonly string[],
  comment: boolean,
): Promise<Verdict[]> {
  const isOwn = (line: string): boolean => names.map(canonical).includes(moduleOf(line));
  const check = (file: string): Promise<Verdict> =>
    editLines(host, { name: file, ifMissing: 'ignore' }, (lines) => {
      const old = lines.filter(isOwn);
      if (old.length === 0) return right('it is not saved');
      const what = `${old.map(moduleOf).join(', ')} from ${file}`;
      return {
        lines: lines.flatMap((line) => (!isOwn(line) ? [line] : comment ? [`#${line}`] : [])),
        todo: `remove ${what}`,
        done: `removed ${what}`,
        changes: { [file]: { old, new: null } },
      };
    });
  return Promise.all((await bootFiles(host)).all.map(check));
}
