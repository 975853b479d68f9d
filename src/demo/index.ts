import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DemoHost, startHost } from './host.js';
import { generateKeyPair } from './key-pair.js';
import { copyExample, writeLogins } from './project.js';

const HOST_NAMES = ['web1', 'web2', 'db1'];
const USER = 'demo';
const DAMAGED = { host: 'web2', file: 'etc/shop/shop.conf' };

export interface Demo {
  /** A project folder whose inventory points at the running servers. */
  readonly dir: string;
  readonly hosts: readonly string[];
  /** Overwrites a file that `apply web*` has written, and returns a sentence that says which. */
  damage(): Promise<string>;
  /** Stops the servers, and removes `dir` unless `keepFolder` is set. It may be called more than once. */
  stop(options: { keepFolder?: boolean }): Promise<void>;
}

/** Starts three SSH servers on loopback, and copies `inventory/` and `states/` to a temporary folder. */
export async function startDemo(exampleRoot: string): Promise<Demo> {
  // Resolve symlinks in the path, because tssh as root refuses to follow a symlink that another user owns.
  const dir = await mkdtemp(join(await realpath(tmpdir()), 'tssh-demo-'));
  const hosts: DemoHost[] = [];
  const stop: Demo['stop'] = async ({ keepFolder }) => {
    await Promise.all(hosts.map(({ server }) => server.stop()));
    // Retry the removal, because a detached command may still be writing its journal.
    if (!keepFolder) await rm(dir, { recursive: true, force: true, maxRetries: 5 });
  };

  try {
    await copyExample(exampleRoot, dir);
    const { publicKey, privateText } = generateKeyPair();
    for (const name of HOST_NAMES) {
      hosts.push(await startHost(name, join(dir, 'hosts', name), { user: USER, publicKey }));
    }
    await writeLogins(dir, hosts, USER, privateText);
  } catch (error) {
    await stop({});
    throw error;
  }
  return { dir, hosts: HOST_NAMES, damage: () => damage(hosts), stop };
}

async function damage(hosts: readonly DemoHost[]): Promise<string> {
  for (const { root } of hosts.filter(({ name }) => name === DAMAGED.host)) {
    await writeFile(join(root, DAMAGED.file), 'workers = 0\n');
  }
  return `Overwrote ${DAMAGED.file} on ${DAMAGED.host}, as a careless edit would.`;
}
