import { makeProject } from '../support/index.js';

/** Settings under which one lab host is a host of its own to tssh: the state folder has the lock. */
export const aliasOf = (host, name: string) => ({ ...host.settings(), state_dir: `/var/lib/tssh-${name}` });

/** A project in which each name is the same lab host, or for those that are `down`, a closed port of it. */
export function fleetOn(host, names: string[], states: string, down: string[] = []) {
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n", 'states/main.yaml': states });
  const setDown = (closed: string[]) => {
    const settings = (name) => ({ ...aliasOf(host, name), ...(closed.includes(name) && { port: 1 }) });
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
