import type { TreeItem } from '../../files/tree/item.js';
import { withParents } from '../../files/tree/patterns.js';
import type { Member } from './member.js';

/** The mode bits taken from an archive. It is untrusted, so setuid, setgid and world write are dropped. */
const KEPT_BITS = 0o775;

interface Layout {
  /** How many leading directories to drop from each name. */
  readonly strip: number;
  readonly windows: boolean;
}

function pathOf(name: string, { strip, windows }: Layout): string {
  const parts = name.split(windows ? /[/\\]/ : '/');
  if (name.startsWith('/') || parts.includes('..') || (windows && /^\\|:/.test(name)))
    throw new Error(`its member "${name}" would land outside the folder`);
  if (/[\0\uFFFD]/.test(name)) throw new Error(`the name of its member "${name}" is not UTF-8 text`);
  // As in tar, a leading `.` counts as one of the components to strip.
  return parts
    .filter(Boolean)
    .slice(strip)
    .filter((part) => part !== '.')
    .join('/');
}

/**
 * Turns an archive's members into the items of a directory tree. Throws if a member would land outside the
 * directory, by its name or through a symlink.
 */
export function layOut(members: readonly Member[], layout: Layout): TreeItem[] {
  const items = new Map<string, TreeItem>();
  for (const member of members) {
    const path = pathOf(member.name, layout);
    const mode = member.mode === undefined || layout.windows ? undefined : member.mode & KEPT_BITS;
    if (path === '') continue;
    if (member.type === 'directory') items.set(path, { type: 'directory', path, firstMode: mode });
    else if (member.type === 'file') items.set(path, { type: 'file', path, mode, content: member.content });
    else if (!member.target || member.target.includes('\0'))
      throw new Error(`its link "${member.name}" has no target`);
    else if (member.type === 'symlink') items.set(path, { type: 'symlink', path, target: member.target });
    else {
      const original = items.get(pathOf(member.target, layout));
      if (!original || original.type === 'directory')
        throw new Error(`its member "${member.name}" is a hard link to no file of the archive`);
      items.set(path, { ...original, path });
    }
  }
  for (const path of [...items.keys()]) {
    for (const parent of withParents(path).slice(0, -1)) {
      const above = items.get(parent) ?? { type: 'directory', path: parent };
      if (above.type !== 'directory')
        throw new Error(
          `its member "${path}" lies below the ${above.type} "${parent}", and could land outside the folder`,
        );
      items.set(parent, above);
    }
  }
  return [...items.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}
