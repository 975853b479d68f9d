import { once } from 'node:events';
import { createServer } from 'node:net';
import { makeProject } from '../support/index.js';

/** Settings under which one host counts as another to tssh, because the lock is in the state folder. */
export const aliasOf = (host, name: string) => ({
  ...host.settings(),
  state_dir: `${host.stateDir ?? '/var/lib/tssh'}-${name}`,
});

async function closedLoopbackPort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
export const closedPort = await closedLoopbackPort();

/** A lab host is down at a closed port of its own. A local host is down at a closed port on loopback. */
const whenDown = (host) =>
  host.address ? { port: 1 } : { transport: 'ssh2', host: '127.0.0.1', port: closedPort };

/** A project in which each name is an alias of one lab host or local host. Those that are `down` are unreachable. */
export function fleetOn(host, names: string[], states: string, down: string[] = []) {
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n", 'states/main.yaml': states });
  const setDown = (closed: string[]) => {
    const settings = (name) => ({ ...aliasOf(host, name), ...(closed.includes(name) && whenDown(host)) });
    const hosts = Object.fromEntries(names.map((name) => [name, settings(name)]));
    project.write('inventory/hosts.json', JSON.stringify({ hosts }));
  };
  setDown(down);
  return { ...project, setDown, run: (line: string) => project.tssh(line.split(' ')) };
}

export const statusesOf = ({ hosts }) =>
  Object.values<{ status: string }>(hosts)
    .map(({ status }) => status)
    .join(' ');

/** Gives the lines that a host's commands have added to a file, and empties it. */
export const takeLines = (host, path: string): string[] =>
  host.sh(`touch ${path}; cat ${path}; rm ${path}`).split('\n').slice(0, -1);
