import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Account, type DemoServer, startServer } from './server.js';

export interface DemoHost {
  readonly name: string;
  readonly server: DemoServer;
  /** The folder in which the example's states write their files. */
  readonly root: string;
  readonly stateDir: string;
}

/** Starts one demo host: an SSH server whose commands have HOME and TMPDIR inside `folder`. */
export async function startHost(name: string, folder: string, account: Account): Promise<DemoHost> {
  const home = join(folder, 'home');
  const temporary = join(folder, 'tmp');
  await Promise.all([home, temporary].map((path) => mkdir(path, { recursive: true })));
  const server = await startServer(account, {
    cwd: home,
    // Pass no other variables: one such as XDG_STATE_HOME would make commands write outside `folder`.
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temporary },
  });
  return { name, server, root: join(folder, 'root'), stateDir: join(folder, 'state') };
}
