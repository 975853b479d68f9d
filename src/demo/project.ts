import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { DemoHost } from './host.js';
import { LOOPBACK } from './server.js';

/** Inventory files are merged in name order, so this name makes the demo's settings override the example's. */
const INVENTORY_FILE = 'zz-demo.yaml';

export async function copyExample(exampleRoot: string, dir: string): Promise<void> {
  for (const folder of ['inventory', 'states']) {
    await cp(join(exampleRoot, folder), join(dir, folder), { recursive: true, dereference: true });
  }
}

/** Points the copied inventory at the running servers. */
export async function writeLogins(
  dir: string,
  hosts: readonly DemoHost[],
  user: string,
  privateKey: string,
): Promise<void> {
  const identityFile = join(dir, 'ssh', 'id_ed25519');
  const knownHosts = join(dir, 'ssh', 'known_hosts');
  // Ignore the user's SSH configuration, which might send even 127.0.0.1 through a jump host.
  const trust = { known_hosts: knownHosts, host_key_check: 'strict', ssh_config: 'none' };
  const settingsOf = ({ server, root, stateDir }: DemoHost): object => ({
    host: LOOPBACK,
    port: server.port,
    user,
    identity_file: identityFile,
    ...trust,
    sudo: false,
    state_dir: stateDir,
    vars: { root },
  });
  // `trust` is also the default, so the demo cannot log in to a real host that someone added to the example: that
  // host's key is not in the demo's known_hosts.
  const inventory = {
    defaults: trust,
    hosts: Object.fromEntries(hosts.map((host) => [host.name, settingsOf(host)])),
  };

  await mkdir(join(dir, 'ssh'), { mode: 0o700 });
  await writeFile(identityFile, privateKey, { mode: 0o600 });
  await writeFile(
    knownHosts,
    hosts.map(({ server }) => `[${LOOPBACK}]:${server.port} ${server.hostKey}\n`),
  );
  await writeFile(
    join(dir, 'inventory', INVENTORY_FILE),
    `# Written by \`tssh demo\`: how to reach its servers while it runs.\n${stringify(inventory, { lineWidth: 0 })}`,
  );
}
