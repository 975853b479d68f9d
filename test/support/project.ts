import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { type Files, makeFolder, writeFiles } from './folder.js';
import { type RunOptions, runProcess, startProcess } from './process.js';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** The built CLI: the test run's private build, or dist/ when vitest is started directly. */
export const cliPath = process.env.TSSH_TEST_CLI ?? join(checkout, 'dist/tssh.js');

interface Reachable {
  name: string;
  settings(user?: string): object;
}

type Hosts = readonly Reachable[] | Record<string, Reachable>;

/** Inventory text for lab hosts, given as a list or by the names they should have. `settings` go on each. */
export function inventoryFor(hosts: Hosts, settings: Record<string, unknown> = {}) {
  const named = Array.isArray(hosts) ? hosts.map((host) => [host.name, host]) : Object.entries(hosts);
  const entries = named.map(([name, host]) => [name, { ...host.settings(), ...settings }]);
  return stringify({ hosts: Object.fromEntries(entries) }, { aliasDuplicateObjects: false });
}

/** A user's folder, with a HOME of its own and none of the tester's environment but PATH. */
export function makeProject(files: Files = {}) {
  const dir = makeFolder(files);
  const home = makeFolder();
  const env = { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, HOME: home, LANG: 'C.UTF-8' };
  const inProject = (options: RunOptions = {}) => ({ cwd: dir, ...options, env: { ...env, ...options.env } });
  const write = (path: string, content: Files[string]) => writeFiles(dir, { [path]: content });

  return {
    dir,
    home,
    env,
    write,
    path: (path: string) => join(dir, path),
    read: (path: string) => readFileSync(join(dir, path), 'utf8'),
    writeInventory: (hosts: Hosts, settings?: Record<string, unknown>) =>
      write('inventory/hosts.yaml', inventoryFor(hosts, settings)),
    tssh: (args: readonly string[], options?: RunOptions) =>
      runProcess(process.execPath, [cliPath, ...args], inProject(options)),
    spawn: (args: readonly string[], options?: RunOptions) =>
      startProcess(process.execPath, [cliPath, ...args], inProject(options)),
  };
}

export type Project = ReturnType<typeof makeProject>;
