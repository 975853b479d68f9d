// dnf 5 lets files in two folders override a repository's settings. `dnf config-manager setopt` writes there.
import { wildcard } from '../../../input/stars.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import { filesIn, holdsSecret, textsOf } from './files.js';
import type { Parts } from './parts.js';
import { sectionIn, withSection, type Settings } from './sections.js';

const OWN_FOLDER = '/etc/dnf/repos.override.d';
const FOLDERS = ['/usr/share/dnf5/repos.override.d', OWN_FOLDER];
const STYLE = { equals: '=' };

export interface Override {
  readonly path: string;
  readonly header: string;
  readonly section: string;
}

/** The sections that apply to a repository, in the order in which dnf reads them. */
export async function overridesOf(id: string, host: Host): Promise<Override[]> {
  const paths = await Promise.all(FOLDERS.map((folder) => filesIn(folder, /\.repo$/, host)));
  // A file in /etc hides the one of its name in /usr/share.
  const byName = new Map(paths.flat().map((path) => [host.paths.basename(path), path]));
  const inOrder = [...byName.keys()].sort().flatMap((name) => byName.get(name) ?? []);
  return (await textsOf(inOrder, host)).flatMap(([path, text]) =>
    (text.match(/(?<=^[ \t]*\[)[^\]\n]+(?=\])/gm) ?? [])
      .filter((header) => wildcard(header).test(id))
      .map((header) => ({ path, header, section: sectionIn(text, header) ?? '' })),
  );
}

/** The edits that make the last override of each setting agree with `settings`. */
export function correctOverrides(
  id: string,
  settings: Settings,
  overrides: readonly Override[],
  host: Host,
): Promise<Parts> {
  const wrong = new Map<Override, Settings>();
  for (const [key, value] of Object.entries(settings)) {
    const last = overrides.findLast(
      ({ header, section }) => withSection(section, header, { [key]: null }, STYLE) !== section,
    );
    if (!last || withSection(last.section, last.header, { [key]: value }, STYLE) === last.section) continue;
    if (last.header !== id || !last.path.startsWith(OWN_FOLDER))
      throw new HostError(
        `[${last.header}] in ${last.path} overrides "${key}". Add a later file to ${OWN_FOLDER} that sets it for [${id}].`,
      );
    wrong.set(last, { ...wrong.get(last), [key]: value });
  }
  return Promise.all(
    [...wrong].map(async ([{ path, section }, corrected]) => {
      const isSecret = holdsSecret(withSection(section, id, corrected, STYLE)) || holdsSecret(section);
      const edit = (text: string): string => withSection(text, id, corrected, STYLE);
      return [path, await editFile(host, { name: path, show_changes: !isSecret }, edit)] as const;
    }),
  );
}
