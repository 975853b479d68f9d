// Finds and reads the files in group_vars/ and host_vars/.
import { extname, join } from 'node:path';
import { readTextFile } from '../../input/text-file.js';
import type { Secrets } from '../../secrets/index.js';
import { isFolder, namesIn, shownPath } from '../files.js';
import type { Vars } from './graph.js';
import { openFile, parseAnsibleYaml, varsIn } from './values.js';

/** Of `web`, `web.yml`, `web.yaml` and `web.json`, Ansible reads only the first that exists. */
const EXTENSIONS = ['', '.yml', '.yaml', '.json'];

/** Returns a function that gives the vars of each file that `folder` has for a group or a host. */
export function openVarsFolder(folder: string, root: string, secrets: Secrets): (name: string) => Vars[] {
  const filesAt = (path: string): string[] =>
    isFolder(path)
      ? namesIn(path)
          .filter((name) => !/^\.|~$/.test(name) && EXTENSIONS.includes(extname(name)))
          .filter((name) => extname(name) === '' || !isFolder(join(path, name)))
          .flatMap((name) => filesAt(join(path, name)))
      : [path];
  const read = (path: string): Vars => {
    const shownAs = shownPath(path, root);
    const file = openFile(readTextFile(path, shownAs, 'inventory'), shownAs, secrets);
    return varsIn(parseAnsibleYaml(file), 'a file in group_vars/ or host_vars/', file);
  };
  const names = new Set(isFolder(folder) ? namesIn(folder) : []);
  return (name) => {
    const found = EXTENSIONS.map((extension) => name + extension).find((each) => names.has(each));
    return found === undefined ? [] : filesAt(join(folder, found)).map(read);
  };
}
