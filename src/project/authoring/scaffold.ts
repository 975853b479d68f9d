import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { StateRegistry } from '../../resources/api/state.js';
import { InputError } from '../../input/problem.js';
import { systemReason } from '../../input/system-error.js';
import { editorSchemas } from './editor-schemas.js';
import { pluginSkeleton } from './plugin-skeleton.js';

const SCHEMAS = '.schemas';
const wiredTo = (kind: string): string => `# yaml-language-server: $schema=../${SCHEMAS}/${kind}.json\n`;

const starter = (project: string): Record<string, string> => ({
  'inventory/hosts.yaml': `${wiredTo('inventory')}
defaults:
  # Hosts remember under this name what they were given, so that tssh can list what leaves the states.
  project: ${project}
  vars:
    greeting: Hello

hosts:
  # This machine, without SSH. Remove it before you give '*' states that are meant for servers.
  localhost: { transport: local }

  # What a host leaves out comes from your SSH configuration.
  # web[1:3]: { user: deploy, sudo: true }
  # db1: { host: 192.0.2.7, groups: [prod] }
`,
  'states/top.yaml': `${wiredTo('top')}
# Which hosts get which states.
'*': [hello]
`,
  'states/hello.yaml': `${wiredTo('state')}
# "tssh doc" lists the state functions, and "tssh doc file.managed" describes this one.
greeting:
  file.managed:
    name: /tmp/tssh-hello.txt
    contents: '{{vars.greeting}} from {{host.name}}, which runs {{facts.os}}.'
    mode: 644
`,
});

/** The folder's name with a random ending, since two projects of one name would prune each other's things. */
function projectNameFor(root: string): string {
  const words = basename(root).match(/\w+/g) ?? ['project'];
  return `${words.join('-').slice(0, 40)}-${randomBytes(3).toString('hex')}`;
}

/** Creates a starter project in `root`, and returns the files written. It refuses if inventory/ or states/ exists. */
export function initProject(root: string, registry: StateRegistry): string[] {
  const there = attempt(root, () =>
    ['inventory', 'states'].find((name) => lstatSync(join(root, name), { throwIfNoEntry: false })),
  );
  if (there !== undefined) {
    const message = `${join(root, there)} exists already, so nothing was written. Name another folder, or add only the editor's schemas with "tssh schema --write".`;
    throw new InputError('project', { message });
  }
  return [...writeAll(root, starter(projectNameFor(root))), ...writeSchemas(root, registry)];
}

/** Writes the skeleton of a plugin, and returns its path in a list. */
export function initPlugin(root: string, name: string): string[] {
  if (!/^[a-z]\w*$/i.test(name)) {
    const message =
      '--plugin takes the name of a Salt module: letters, digits and _, beginning with a letter.';
    throw new InputError('usage', { message });
  }
  const there = ['js', 'mjs', 'cjs']
    .map((suffix) => join(root, 'plugins', `${name}.${suffix}`))
    .find((path) => attempt(path, () => lstatSync(path, { throwIfNoEntry: false })));
  if (there !== undefined)
    throw new InputError('project', { message: `${there} exists already, so nothing was written.` });
  return writeAll(root, { [`plugins/${name}.js`]: pluginSkeleton(name) });
}

export function writeSchemas(root: string, registry: StateRegistry): string[] {
  const files = Object.entries(editorSchemas(registry)).map(
    ([kind, schema]) => [`${SCHEMAS}/${kind}.json`, `${JSON.stringify(schema, null, 2)}\n`] as const,
  );
  return writeAll(root, Object.fromEntries(files));
}

function writeAll(root: string, files: Readonly<Record<string, string>>): string[] {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name);
    attempt(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    });
  }
  return Object.keys(files);
}

function attempt<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new InputError('project', { message: `${path} cannot be written: ${systemReason(error)}.` });
  }
}
