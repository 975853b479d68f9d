// Three hosts behind relays, which one seed after another resets and uses.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startHost, startRelay } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { cliPath } from '../../support/project.js';
import { THEIR_LINE } from './faults.js';
import type { Tree } from './tree.js';

const NAMES = ['web1', 'web2', 'lb1'];
const [PREPARE, RESET, LOOK] = ['prepare', 'reset', 'look'].map((name) =>
  readFileSync(new URL(`${name}.sh`, import.meta.url), 'utf8'),
);
const BASE = { 'states/top.yaml': "'*': [base]\n", 'states/base.yaml': 'base: test.nop\n' };
const QUIET_WITHIN_MS = 30_000;

/** A host at one moment. */
export interface Snapshot {
  /** By path. `attributes` has the type, mode, owner and link target, and only a file has a `hash`. */
  files: Record<string, { attributes: string; hash?: string }>;
  /** The lines of each counted command's log. */
  logs: Record<string, string[]>;
  /** The files that have another writer's line. */
  theirs: string[];
  /** The state folder's pending reactions and sessions, and their text and that of the undo logs and the project's record. */
  left: string[];
  record: string[];
  process: string[];
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;

export async function startFleet() {
  const byName = async (make) =>
    Object.fromEntries(await Promise.all(NAMES.map(async (name) => [name, await make(name)])));
  const hosts = await byName((name) => startHost('sysvinit', { name }));
  const relays = await byName((name) => startRelay(hosts[name]));
  for (const name of NAMES) hosts[name].sh(PREPARE);

  const [project, rival, earlier] = [makeProject(BASE), makeProject(BASE), makeProject(BASE)];
  // On a busy machine a login that times out would be a fault that no seed chose.
  const settings = { connect_timeout: '2m' };
  project.writeInventory(relays, { ...settings, project: 'chaos' });
  earlier.writeInventory(hosts, { ...settings, project: 'chaos' });
  rival.writeInventory(hosts, settings);
  // An apply with nothing to do shows how much of a run's traffic is the login.
  await project.tssh(['apply', 'web1']);
  const loginBytes = { up: relays.web1.bytes('up'), down: relays.web1.bytes('down') };
  project.write('inventory/secrets.yaml', 'defaults: { vars: { secret: !env CHAOS_SECRET } }\n');

  const partsOn = (tree: Tree, name: string) => tree.parts.filter(({ on }) => on === name);

  function runIn({ dir, env }, args: string[]) {
    const options = { cwd: dir, env, encoding: 'utf8', timeout: 60_000 } as const;
    return JSON.parse(spawnSync(process.execPath, [cliPath, ...args, '--json'], options).stdout);
  }

  function look(tree: Tree, name: string): Snapshot {
    const system = partsOn(tree, name).flatMap((part) => part.system ?? []);
    return parse(hosts[name].sh(`set -- '${THEIR_LINE}' /srv/disk /srv/far ${system.join(' ')}\n${LOOK}`));
  }

  return {
    hosts,
    relays,
    project,
    loginBytes,
    look,

    /** Makes the hosts and the project as the tree expects them before its first run. */
    reset(tree: Tree) {
      for (const folder of ['states', '.tssh'])
        rmSync(project.path(folder), { recursive: true, force: true });
      const files = { ...BASE, ...(!tree.usesState && { 'states/top.yaml': "'*': [deploy]\n" }) };
      for (const [path, text] of Object.entries(files)) project.write(path, text);
      for (const [path, text] of Object.entries(tree.sources)) project.write(`states/${path}`, text);
      project.write('states/deploy.yaml', JSON.stringify(tree.states, null, 1));
      for (const name of tree.hosts) {
        const parts = partsOn(tree, name);
        const folders = parts.flatMap(({ dir, far }) => [dir, far]);
        const preparations = parts.map(({ dir, before = '' }) => `cd ${dir}; ${before}`);
        hosts[name].sh([RESET, `mkdir -p /srv ${folders.join(' ')}`, ...preparations].join('\n'));
      }
      if (!tree.earlier) return;
      earlier.write('states/base.yaml', JSON.stringify(tree.earlier, null, 1));
      runIn(earlier, ['apply', ...tree.targets]);
    },

    /** Looks at each of the tree's hosts, once no shell or command of a run is left on it. */
    async snapshots(tree: Tree): Promise<Record<string, Snapshot>> {
      const deadline = Date.now() + QUIET_WITHIN_MS;
      const snapshots = {};
      for (const name of tree.hosts)
        while ((snapshots[name] = look(tree, name)).process.length > 0 && Date.now() < deadline)
          await sleep(250);
      return snapshots;
    },

    /** Runs a command of another operator, who does not use the relays. The relays stand still meanwhile. */
    runAsRival: (...args: string[]) => runIn(rival, args),
  };
}

function parse(output: string): Snapshot {
  const snapshot = { files: {}, logs: {}, theirs: [], left: [], record: [], process: [] };
  const hashes = new Map();
  for (const line of output.split('\n').filter(Boolean)) {
    const [tag, text, attributes] = line.split('\t');
    if (text === undefined) hashes.set(line.slice(34), line.slice(0, 32));
    else if (tag === 'entry') snapshot.files[text] = { attributes: attributes.trim() };
    else if (tag === 'log') (snapshot.logs[basename(text.split(':')[0])] ??= []).push(text.split(':')[1]);
    else snapshot[tag].push(text);
  }
  for (const [path, hash] of hashes) snapshot.files[path] = { ...snapshot.files[path], hash };
  return snapshot;
}
