import type { Plan, Step } from '../../../compile/model/plan.js';
import { NO_REQUISITES } from '../../../compile/link/step-requisites.js';
import type { UndoEntry } from '../../../platform/session/state-folder.js';
import { triggersOf, type KeyOf } from '../../step/pending-reactions.js';
import type { HostWork } from '../../host/run-host.js';
import { restore, type Restoration } from './restore.js';

/** The latest first, so that a directory is emptied before it goes, and is back before its files are. */
function restorations(kept: readonly UndoEntry[], force: boolean): Restoration[] {
  const byPath = new Map<string, UndoEntry[]>();
  for (const each of kept) byPath.set(each.after.path, [...(byPath.get(each.after.path) ?? []), each]);
  // A move is logged as its source, and then its destination.
  const origins = new Map(
    kept.flatMap(({ after }, index) =>
      after.type === 'moved' ? [[after.path, kept[index - 1]] as const] : [],
    ),
  );
  return [...byPath]
    .map(([path, history]) => ({ path, history, origin: origins.get(path), force }))
    .reverse();
}

const stepFor = (args: Restoration): Step => ({
  id: args.path,
  function: restore.name,
  name: args.path,
  sls: '',
  at: { file: '', line: 0, text: '' },
  definition: restore,
  args,
  requisites: NO_REQUISITES,
  guards: { onlyif: [], unless: [], creates: [], check_cmd: [] },
  failhard: false,
});

/** A step cut down to its reaction, so that it brings nothing else to its state. */
function reactionOf(step: Step): Step[] {
  const { definition } = step;
  if (!definition.react || step.runOnce || step.delegate !== undefined) return [];
  const reacting = {
    ...definition,
    check: definition.react.bind(definition),
    react: undefined,
    join: undefined,
  };
  return [{ ...step, definition: reacting, requisites: NO_REQUISITES }];
}

/** The steps that undo a job on one host. `states` is the host's plan as it is today, which says how to react. */
export function rollbackWork(
  kept: readonly UndoEntry[],
  states: Plan,
  force: boolean,
  keyOf: KeyOf,
): HostWork {
  const owes = ({ history }: Restoration): UndoEntry['after']['owes'] => [
    ...new Map(history.flatMap(({ after }) => after.owes).map((note) => [note.key, note])).values(),
  ];
  const undoing = restorations(kept, force).map((args) => ({ step: stepFor(args), notes: owes(args) }));
  const named = new Set(undoing.flatMap(({ notes }) => notes.map(({ key }) => key)));

  const reached = new Set(states.flatMap((step, index) => (named.has(keyOf(step)) ? [index] : [])));
  for (let known = 0; known < reached.size;) {
    known = reached.size;
    for (const [index, step] of states.entries())
      if (triggersOf(step).some((trigger) => reached.has(trigger))) reached.add(index);
  }
  // A listener reacts after all the others, whatever its place.
  const inTurn = states.filter((_, index) => reached.has(index));
  const listens = (step: Step): number => Math.sign(step.requisites.listen.length);
  const reactions = inTurn.sort((one, other) => listens(one) - listens(other)).flatMap(reactionOf);
  const payable = new Set(reactions.map(keyOf));
  const known = new Set(states.map(keyOf));
  return {
    plan: [...undoing.map(({ step }) => step), ...reactions],
    whole: states,
    isComplete: false,
    tie(debts) {
      // What cannot be paid today because its step is unknown stays noted, for an apply to pay or report.
      for (const { step, notes } of undoing)
        debts.assign(
          step,
          notes.filter(({ key }) => payable.has(key) || !known.has(key)),
        );
      return new Set(reactions);
    },
  };
}
