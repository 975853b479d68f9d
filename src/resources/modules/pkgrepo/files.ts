import type { Host } from '../../../platform/api/host.js';
import { editFile } from '../../files/edit/index.js';
import { removeOperation } from '../../files/write/removal.js';
import { change, right, type Verdict } from '../../api/verdict.js';

/** The files and symlinks directly in `folder` whose paths match `names`, sorted. */
export async function filesIn(folder: string, names: RegExp, host: Host): Promise<string[]> {
  const { entry, path } = await host.locate(folder, { follow: true });
  if (entry?.type !== 'directory') return [];
  const below = [...(await host.below(path))];
  return below
    .filter(
      ([each, { type }]) => type !== 'directory' && host.paths.dirname(each) === path && names.test(each),
    )
    .map(([each]) => each)
    .sort();
}

export async function textsOf(paths: readonly string[], host: Host): Promise<[path: string, text: string][]> {
  const read = async (path: string): Promise<[string, string]> => [
    path,
    Buffer.from((await host.read(path)) ?? [])
      .toString()
      .replaceAll('\r\n', '\n'),
  ];
  return Promise.all(paths.map(read));
}

export async function removal(path: string, host: Host): Promise<Verdict> {
  const found = await host.locate(path, { follow: false });
  if (!found.entry) return right('it does not exist');
  return change({
    todo: `remove ${path}`,
    done: `removed ${path}`,
    changes: { contents: { old: `${found.entry.size} bytes`, new: null } },
    operations: [removeOperation(found.path, found.entry)],
  });
}

/** Applies an `edit` that removes text, and removes the file if that leaves it empty. sources.list always stays. */
export const takingOut = (
  path: string,
  text: string,
  edit: (text: string) => string,
  host: Host,
): Promise<Verdict> =>
  edit(text).trim() === '' && path !== '/etc/apt/sources.list'
    ? removal(path, host)
    : editFile(host, { name: path, show_changes: !holdsSecret(text) }, edit);

export const holdsSecret = (text: string): boolean => /^\s*password\s*=|:\/\/[^/\s]*@/m.test(text);
