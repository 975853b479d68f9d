import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Account, type DemoServer, startServer } from './server.js';

export interface DemoHost {
  readonly name: string;
  readonly server: DemoServer;
  /** Where the example's states write. */
  readonly root: string;
  readonly stateDir: string;
}

/** A server whose commands have their home and their temporary files in `folder`. */
export async function startHost(name: string, folder: string, account: Account): Promise<DemoHost> {
  const home = join(folder, 'home');
  const temporary = join(folder, 'tmp');
  await Promise.all([home, temporary].map((path) => mkdir(path, { recursive: true })));
  const server = await startServer(account, {
    cwd: home,
    // Nothing else is passed on: a variable such as XDG_STATE_HOME would lead out of the folder.
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temporary },
  });
  return { name, server, root: join(folder, 'root'), stateDir: join(folder, 'state') };
}
