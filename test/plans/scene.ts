import { applyPlan, makePlan, openProject } from '../../src/index.js';
import { makeLocalHost, makeProject } from '../support/index.js';

/** A project whose local hosts each have a state of their own name. In a state, `DIR` is the host's folder. */
export function makeScene(states: Record<string, string>, files = {}) {
  const names = Object.keys(states);
  const hosts = Object.fromEntries(names.map((name) => [name, makeLocalHost()]));
  const project = makeProject({
    'states/top.yaml': names.map((name) => `${name}: [${name}]\n`).join(''),
    ...files,
  });
  const setState = (name: string, text: string) =>
    project.write(
      `states/${name}.yaml`,
      text.replace(/DIR(?:\((\w+)\))?/g, (_, other = name) => hosts[other].dir),
    );
  project.writeInventory(hosts);
  for (const name of names) setState(name, states[name]);
  const open = () => openProject({ dir: project.dir });
  return {
    project,
    hosts,
    setState,
    open,
    plan: async (options = {}) => (await makePlan(await open(), { targets: ['*'], ...options })).plan,
    apply: async (plan, options = {}) => (await applyPlan(await open(), plan, options)).hosts,
    /** The names in a host's folder, without its state folder. */
    files: (name: string) =>
      hosts[name]
        .sh('ls')
        .split('\n')
        .filter((each) => each && each !== 'state'),
  };
}

export const statusesOf = ({ steps }) => steps.map(({ id, status }) => `${id} ${status}`);
