import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { apply, openProject } from '../../src/index.js';
import { makeLocalHost, makeProject } from '../support/index.js';

/** A project with one state, `main`, for one host, `web1`. In the state's text, `DIR` is the host's folder. */
export function sceneOf({ host = makeLocalHost(), name = 'shop' as string | null, functions = [] } = {}) {
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
  project.writeInventory({ web1: host }, name === null ? {} : { project: name });
  const write = (states: string | object) => {
    const text =
      typeof states === 'string'
        ? `${states}\nalways: test.nop\n`
        : JSON.stringify({ ...states, always: 'test.nop' }, null, 1);
    project.write('states/main.yaml', text.replaceAll('DIR', host.dir));
  };
  const open = () => openProject({ dir: project.dir, functions });
  /** Applies `states`, or the last ones again. A step `always` keeps the plan from being empty. */
  async function run(states?: string | object, options = {}) {
    if (states !== undefined) write(states);
    const { job, hosts } = await apply(await open(), { targets: ['*'], ...options });
    const { steps, orphans = [], notices } = hosts.web1;
    const short = (text: string) => text.replaceAll(`${host.dir}/`, '');
    return {
      ...hosts.web1,
      job,
      notes: notices.join('\n'),
      changed: steps.filter(({ status }) => status === 'changed').map(({ id }) => short(id)),
      /** Each orphan's name, with why it was kept, or else whether tssh created it. */
      left: Object.fromEntries(
        orphans.map(({ name: path, kept, created }) => [short(path), kept ? short(kept) : created]),
      ),
    };
  }
  const folder = () => join(host.stateDir, 'projects');
  return {
    host,
    project,
    open,
    write,
    run,
    prune: (states?: string | object, options = {}) => run(states, { prune: true, ...options }),
    files: (): string[] =>
      host
        .sh("find . -mindepth 1 -path ./state -prune -o -printf '%P\\n' | sort")
        .split('\n')
        .filter(Boolean),
    recordPath: () =>
      join(
        folder(),
        readdirSync(folder()).find((file) => file.startsWith(`${name}.`))!,
      ),
  };
}

export const file = (name: string, more = '') =>
  `DIR/${name}: { file.managed: { contents: ${name}, ${more} } }\n`;
