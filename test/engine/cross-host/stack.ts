import { apply } from '../../../src/engine/commands/apply.js';
import { openProject } from '../../../src/project/open.js';
import { makeLocalHost } from '../../support/index.js';
import { fleetOn, takeLines } from '../aliases.js';

/** Local hosts that each get a state of their own. Steps are objects, in which `DIR` is the hosts' shared folder. */
export function stackOf(states: Record<string, object | string>, down: string[] = []) {
  const host = makeLocalHost();
  const names = Object.keys(states);
  const fleet = fleetOn(host, names, '{}', down);
  const setState = (name: string, state: object | string) => {
    const text = typeof state === 'string' ? state : JSON.stringify(state, null, 1);
    fleet.write(`states/${name}.yaml`, text.replaceAll('DIR', host.dir));
  };
  fleet.write('states/top.yaml', names.map((name) => `${name}: [${name}]`).join('\n'));
  for (const name of names) setState(name, states[name]);

  return {
    ...fleet,
    host,
    setState,
    log: () => takeLines(host, 'log').join(' '),
    /** Applies in this process, which is quicker than starting the CLI. */
    async apply(targets = '*', options = {}) {
      const events = [];
      const project = await openProject({ dir: fleet.path('.') });
      const onEvent = (event) => events.push(event);
      const { hosts } = await apply(project, { targets: [targets], onEvent, ...options });
      const step = (name: string, id: string) => hosts[name].steps.find((each) => each.id === id);
      return { hosts, events, step };
    },
  };
}

/** A command that adds a word to the log. */
export const say = (word: string, more = {}) => ({ 'cmd.run': { name: `echo ${word} >>DIR/log`, ...more } });
export const file = (name: string, contents = 'new', more = {}) => ({
  'file.managed': { name: `DIR/${name}`, contents, ...more },
});
/** Fails until the file `go` exists. */
export const gate = (more = {}) => ({ 'cmd.run': { name: 'false', creates: 'DIR/go', ...more } });
export const needs = (hosts: string, id?: string) => ({ require: [{ hosts, id }] });
