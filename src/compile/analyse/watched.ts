import { InputError } from '../../input/problem.js';
import { UNKNOWN_TEXT } from '../../template/unknown.js';
import { stateFileAt } from '../load/state-files.js';
import type { CompileContext, CompileInputs } from '../model/context.js';
import type { Wait } from '../model/plan.js';
import type { LocatedFile, Tree } from '../tree/tree.js';
import { explore, type Trial } from './branches.js';

/** A key `hosts`. Searching the text for it first keeps trees without such requisites from paying for them. */
const HOSTS_KEY = /(?<![\w/.-])hosts["']?\s*:/;

/** A `with` may pass a target on to a state that watches it. */
const MAY_WATCH = /watch|onchanges|\bwith["']?\s*:/;

function textOf(file: LocatedFile | undefined, tree: Tree): string {
  try {
    return file ? tree.readState(file).text : '';
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

/** Whether a state file that was read may have a requisite on other hosts, in a branch that was not taken. */
export const mentionsHosts = ({ filesRead, tree }: CompileContext): boolean =>
  [...filesRead].some(([shown, role]) => {
    const inTree = role === 'source' ? undefined : tree.inTreeOf(shown);
    return inTree !== undefined && HOSTS_KEY.test(textOf(tree.find(inTree), tree));
  });

/**
 * Finds each `watch` and `onchanges` on other hosts' steps, in every branch of every state. The states are compiled for
 * no host in particular, so the cost does not grow with the fleet. A part of a name that differs by host becomes `*`.
 */
export async function findWatched(inputs: CompileInputs, ofState: (name: string) => Trial): Promise<Wait[]> {
  const found = new Map<string, Wait>();
  for (const path of inputs.tree.list()) {
    const file = stateFileAt(path, inputs);
    const text = textOf(file, inputs.tree);
    if (!file || !HOSTS_KEY.test(text) || !MAY_WATCH.test(text)) continue;
    for await (const { context, covered } of explore(ofState(file.sls))) {
      for (const wait of context.waits) found.set(wait.key, wait);
      if (covered) break;
    }
  }
  return [...found.values()]
    .filter(({ kind }) => kind === 'watch' || kind === 'onchanges')
    .map(({ steps, ...wait }) => ({
      ...wait,
      steps: steps && { ...steps, text: steps.text.replaceAll(UNKNOWN_TEXT, '*') },
    }));
}
