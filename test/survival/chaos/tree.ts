// Generates a seed's state tree, and says where each of its steps acts.
import { posix } from 'node:path';
import { generators, groups, pairs } from './generators/index.js';
import { orphansIn } from './generators/orphans.js';
import { type Part, SECRET } from './generators/part.js';
import type { Random } from './random.js';

const FUNCTIONS = Object.keys(generators);
const ORIGIN = '{{host.name}}';

/** A part on the host `on`, for the targets `origins` that report its steps. Its paths are absolute. */
export type Placed = Part & {
  ids: string[];
  origins: string[];
  on: string;
  dir: string;
  far: string;
  roots: string[];
};

/** A command that appends "start" and "end" to /srv/log/LOG, on whichever host runs it. */
export interface Counted {
  id: string;
  origins: string[];
  log: string;
  guarded?: boolean;
  /** The step to which it reacts. */
  trigger?: string;
}

export type Tree = ReturnType<typeof generateTree>;

/** `turn` picks four functions, so that a few turns have them all. `suits` asks for a part that a fault can act on. */
export function generateTree(turn: number, turns: number, random: Random, suits?: (part: Part) => unknown) {
  const targets = random.chance(0.6) ? ['web1', 'web2'] : ['web1'];
  const delegate = random.pick(['web2', 'web2', 'lb1']);
  const usesState = random.chance(0.35);
  const states = {};
  const sources = {};
  const parts: Placed[] = [];
  const commands: Counted[] = [];

  function addPart(name: string, from = generators, accepts: (part: Part) => unknown = () => true) {
    const id = `${name} ${Object.keys(states).length}`;
    const folder = id.replace(/\W/g, '-');
    const controls = random.pick([{}, {}, {}, {}, {}, {}, { delegate }, { delegate, run_once: true }]);
    const own = controls.delegate && !controls.run_once ? `${folder}-${ORIGIN}` : folder;
    const place = { dir: `/srv/disk/${own}`, far: `/srv/far/${own}` };
    const part = from[name]({ ...place, folder, random });
    const isTaken = part.system?.some((path) => parts.some(({ roots }) => roots.includes(path)));
    if (isTaken || !accepts(part)) return false;

    // Two origins would share a system file on the delegate, and only the faster would change it.
    const where = part.system ? {} : controls;
    const ids = part.first ? [`before ${id}`, id] : [id];
    if (part.first) states[ids[0]] = { [part.first[0]]: { ...part.first[1], ...where } };
    states[id] = { [name]: { ...part.args, ...where, ...(part.first && { require: [ids[0]] }) } };
    for (const [path, text] of Object.entries(part.sources ?? {})) sources[`${folder}/${path}`] = text;
    for (const origins of where.run_once ? [targets] : targets.map((target) => [target]))
      parts.push(placed({ ...part, ...place, ids, origins, on: where.delegate ?? origins[0] }));
    if (!part.first && random.chance(0.4)) addReaction(id);
    return true;
  }

  function addCommand(name: string, about: Partial<Counted>, args) {
    const id = `command-${Object.keys(states).length}`;
    const log = args.run_once ? id : `${id}-${ORIGIN}`;
    const script = `echo start >>/srv/log/${log}; echo "$KEY"; sleep 0.02; echo end >>/srv/log/${log}`;
    const guard = about.guarded && { unless: `grep -qs end /srv/log/${log}` };
    states[id] = { [name]: { name: script, env: { KEY: SECRET }, ...guard, ...args } };
    for (const origins of args.run_once ? [targets] : targets.map((target) => [target]))
      commands.push({ id, origins, log: log.replace(ORIGIN, origins[0]), ...about });
  }

  function addReaction(trigger: string) {
    const [name, requisite] = random.pick([
      ['cmd.wait', 'watch'],
      ['cmd.wait', 'listen'],
      ['cmd.run', 'onchanges'],
    ]);
    addCommand(name, { trigger }, { [requisite]: [trigger] });
  }

  function addCounted() {
    const controls = random.pick([{}, {}, { delegate }, { run_once: true }, { delegate, run_once: true }]);
    // Without a delegate, the next run may give the step to another host, which the guard does not cover.
    const canGuard = !controls.run_once || controls.delegate !== undefined;
    addCommand('cmd.run', { guarded: canGuard && random.chance(0.6) }, controls);
  }

  /** Returns the earlier tree. A command of both trees watches its steps. */
  function addOrphans() {
    const place = { dir: '/srv/disk/orphans', far: '/srv/far/orphans' };
    const { earlier, ids, before } = orphansIn(place);
    for (const on of targets) parts.push(placed({ args: {}, before, ...place, ids, origins: [on], on }));
    addCommand('cmd.wait', { trigger: ids[0] }, {});
    return {
      ...earlier,
      [commands.at(-1).id]: { 'cmd.wait': { name: 'true', watch: Object.keys(earlier) } },
    };
  }

  const commandAt = random.below(4);
  for (let index = 0; index < 4; index++) {
    if (index === commandAt) addCounted();
    addPart(FUNCTIONS[(turn + index * turns) % FUNCTIONS.length]);
  }
  const more = random.chance(0.4) ? pairs : generators;
  addPart(random.pick(Object.keys(more)), more);
  if (random.chance(0.5)) addPart('file.recurse', groups);
  while (suits && !parts.some(suits)) addPart(random.pick(FUNCTIONS), generators, suits);

  // A run with --state prunes nothing.
  const earlier = usesState ? undefined : addOrphans();

  const batches = targets.length > 1 && random.chance(0.5);
  const isDelegate = JSON.stringify(states).includes('"delegate"');
  return {
    states,
    /** The states that the targets were given before, if the tree's runs prune. */
    earlier,
    sources,
    parts,
    commands,
    targets,
    /** The targets, and the delegate if a step uses it. */
    hosts: [...new Set([...targets, ...(isDelegate ? [delegate] : [])])],
    usesState,
    flags: [...(usesState ? ['--state', 'deploy'] : ['--prune']), ...(batches ? ['--batch', '1'] : [])],
  };
}

function placed(template: Omit<Placed, 'roots'>): Placed {
  const part = JSON.parse(JSON.stringify(template).replaceAll(ORIGIN, template.origins[0]));
  const absolute = (path: string) => posix.resolve(part.dir, path);
  return {
    ...part,
    roots: [part.dir, part.far, ...(part.system ?? [])],
    byCommand: (part.byCommand ?? []).map(absolute),
    removes: part.removes && absolute(part.removes),
    makes: part.makes && absolute(part.makes),
    contested: part.contested && { ...part.contested, path: absolute(part.contested.path) },
  };
}
