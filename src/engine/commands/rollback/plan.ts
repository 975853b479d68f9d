import { NO_REQUISITES } from '../../../compile/link/step-requisites.js';
import type { Plan, Step } from '../../../compile/model/plan.js';
import type { HostPlan } from '../../host/run-host.js';
import { reactionKeyOf } from '../../step/pending-reactions.js';
import { triggersOf } from '../../step/requisites.js';
import type { Restoration } from './restorations.js';
import { restore } from './restore.js';

const keyOf = ({ order }: Restoration): string => `${restore.name}\0${order}`;

const stepFor = (args: Restoration): Step => ({
  id: args.path,
  key: keyOf(args),
  function: restore.name,
  name: args.path,
  sls: '',
  at: { file: '', line: 0, text: '' },
  definition: restore,
  args,
  requisites: { ...NO_REQUISITES, require: args.requires.map(keyOf) },
  guards: { onlyif: [], unless: [], creates: [], check_cmd: [] },
  failhard: false,
  batchable: true,
});

const involvesOtherHosts = ({ runOnce, delegate }: Step): boolean =>
  runOnce === true || delegate !== undefined;

/** A step whose check is its reaction. A rollback restarts a service, but must not also enable it or start it. */
function reactionOf(step: Step): Step[] {
  const { definition } = step;
  if (!definition.react || involvesOtherHosts(step)) return [];
  const reacting = {
    ...definition,
    check: definition.react.bind(definition),
    react: undefined,
    join: undefined,
  };
  return [
    { ...step, definition: reacting, requisites: NO_REQUISITES, batchable: false, onlyIfPending: true },
  ];
}

/** The steps that undo a job on one host. `states` is the host's plan as it is today, which says how to react. */
export function rollbackPlan(
  restorations: readonly Restoration[],
  states: Plan,
  notice: Restoration['notice'],
): HostPlan {
  const undoing = restorations.map((args) => ({
    step: stepFor(args),
    reactions: [
      ...new Map(args.history.flatMap(({ after }) => after.owes).map((each) => [each.key, each])).values(),
    ],
  }));
  const named = new Set(undoing.flatMap(({ reactions }) => reactions.map(({ key }) => key)));
  const reactors = reactorsFrom(
    states.filter((step) => named.has(reactionKeyOf(step))),
    states,
  );
  const reactions = reactors.flatMap(reactionOf);
  for (const { id, function: name } of reactors.filter(involvesOtherHosts))
    notice(`Cannot restart ${id} (${name}): it has "delegate" or "run_once". Do that by hand.`);

  // A reaction is recorded as pending if it can run now. One whose step is unknown is recorded too, for the next apply
  // to run or report.
  const runnable = new Set(reactions.map(reactionKeyOf));
  const known = new Set(states.map(reactionKeyOf));
  const isRecorded = ({ key }: { readonly key: string }): boolean => runnable.has(key) || !known.has(key);
  return {
    plan: [...undoing.map(({ step }) => step), ...reactions],
    whole: states,
    isComplete: false,
    reactionsTo: new Map(undoing.map(({ step, reactions: own }) => [step.key, own.filter(isRecorded)])),
  };
}

/** The `first` steps and all that react to them in turn, in plan order. Steps with `listen` go last, as in an apply. */
function reactorsFrom(first: readonly Step[], plan: Plan): Step[] {
  const reached = new Set(first.map(({ key }) => key));
  for (let known = 0; known < reached.size;) {
    known = reached.size;
    for (const step of plan) if (triggersOf(step).some((key) => reached.has(key))) reached.add(step.key);
  }
  const listens = (step: Step): number => Math.sign(step.requisites.listen.length);
  return plan.filter(({ key }) => reached.has(key)).sort((one, other) => listens(one) - listens(other));
}
