// Finds, at the end of a real run, the steps whose work a later step undid. The compiler cannot know of those under
// guards, of two names for one file, or of what a command does.
import { describeStep } from '../../compile/link/conflicts.js';
import { isCommand, isGuarded, isReactive, sequencesIn } from '../../compile/link/sequences.js';
import type { Plan, Step } from '../../compile/model/plan.js';
import { ancestorsOf } from '../../platform/api/ancestors.js';
import { isFatal } from '../../platform/session/errors.js';
import { findDisagreements } from '../../resources/api/disagreements.js';
import type { Thing } from '../../resources/api/things.js';
import type { HostAccess } from '../access/host-access.js';
import { runCheck } from '../step/check.js';
import type { Results } from '../step/requisites.js';
import type { Turn } from './turns.js';

const SUSPECTS_SHOWN = 3;
/** Only this many of the commands after a step are suspects, which keeps the search linear. */
const MOST_COMMANDS = 50;

/** Returns a notice for each step that was undone. It reads the host only where a later step may have done so. */
export async function findUndoneSteps(
  plan: Plan,
  allTurns: readonly Turn[],
  results: Results,
  access: HostAccess,
): Promise<string[]> {
  const statusOf = ({ key }: Step): string | undefined => results.get(key)?.status;
  if (access.mode.dryRun || !allTurns.some(({ step }) => statusOf(step) === 'changed')) return [];
  const turns = allTurns.filter(({ step }) => ['ok', 'changed'].includes(statusOf(step) ?? ''));
  const owned = new Map(turns.map(({ step }) => [step, step.definition.owns?.(step.args) ?? []]));

  const undoneBy = new Map<Step, readonly Step[]>();
  const excused = new Set(turns.map(({ step }) => step).filter(isReactive));
  const isSequence = sequencesIn(plan);
  for (const disagreement of await findDisagreements(owned)) {
    const { earlier, later, properties } = disagreement;
    if (isSequence(disagreement) || isRescue(later)) excused.add(earlier);
    // Whether an edit contradicts a file's content shows only on the host.
    else if (properties.size > 0 && statusOf(later) === 'changed') undoneBy.set(earlier, [later]);
  }

  const suspected = [...suspectsOf(turns, owned, results, access)].filter(
    ([step]) => !excused.has(step) && !undoneBy.has(step),
  );
  // Every step has its result by now, so a connection that is lost here fails nothing.
  const checks = await Promise.all(suspected.map(([step]) => runCheck(step, 'check', access, true))).catch(
    (error: unknown) => {
      if (isFatal(error)) return [];
      throw error;
    },
  );
  for (const [index, [step, suspects]] of suspected.entries())
    if (checks[index]?.verdict.kind === 'change') undoneBy.set(step, suspects);

  return turns.flatMap(({ step }) => {
    const suspects = excused.has(step) ? undefined : undoneBy.get(step);
    return suspects ? noticeOf(step, suspects) : [];
  });
}

/** The step repairs a failure, often by putting back what was there before. */
const isRescue = ({ requisites }: Step): boolean =>
  requisites.onfail.length + requisites.onfail_all.length > 0;

/**
 * For each step that is worth checking again, the later steps that may have undone it: the next that changed one of its
 * paths, or else the next commands. A command counts only against a step that changed, so that a host on which only
 * commands ran is not read twice.
 */
function suspectsOf(
  turns: readonly Turn[],
  owned: ReadonlyMap<Step, readonly Thing[]>,
  results: Results,
  { session: { platform } }: HostAccess,
): Map<Step, readonly Step[]> {
  const found = new Map<Step, readonly Step[]>();
  const nextWriters = new Map<string, Step>();
  const nextRemovers = new Map<string, Step>();
  let commands: Step[] = [];
  for (const {
    step,
    undoneBy,
    tracker: { paths: changedPaths, removedPaths, wasCheckedAgain },
  } of turns.toReversed()) {
    // What a reboot clears, such as /run, was not undone by a step.
    if (step.definition.reboots && results.get(step.key)?.status === 'changed') break;
    const things = owned.get(step) ?? [];
    const hasChanged = results.get(step.key)?.status === 'changed';
    // Only a check that found the host right in this run can show that it is wrong again.
    if ((hasChanged ? wasCheckedAgain : true) && (things.length > 0 || !step.definition.owns)) {
      const declared = things.filter(({ kind, wants, edits }) => kind === 'path' && (wants ?? edits));
      const paths = [...changedPaths, ...declared.map(({ key }) => key)].map(platform.foldPath);
      const removerAbove = (path: string): Step[] =>
        nextRemovers.size === 0
          ? []
          : [...ancestorsOf(path, platform.paths)].flatMap((up) => nextRemovers.get(up) ?? []);
      const writers = undoneBy ?? [
        ...new Set(paths.flatMap((path) => nextWriters.get(path) ?? removerAbove(path))),
      ];
      // A guarded step often makes something for a command to consume, such as a download.
      const later = hasChanged && !isGuarded(step) ? commands : [];
      // A guarded command mostly runs once, on a new host. It is worth a round trip only if it names the step's subject.
      const subject = wordsOf(platform.paths.basename(step.name));
      const others = later.filter(
        (command) => !isGuarded(command) || wordsOf(command.name).includes(subject),
      );
      const suspects = [...writers, ...others];
      if (suspects.length > 0 && !writers.some(isRescue)) found.set(step, suspects);
    }
    if (!hasChanged) continue;
    for (const path of changedPaths) nextWriters.set(platform.foldPath(path), step);
    for (const path of removedPaths) nextRemovers.set(platform.foldPath(path), step);
    if (isCommand(step.definition) && !isRescue(step))
      commands = [step, ...commands.slice(0, MOST_COMMANDS - 1)];
  }
  return found;
}

/** The words of a text, each between spaces, so that a search finds no part of a word. */
const wordsOf = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, ' ');

function noticeOf(step: Step, suspects: readonly Step[]): string {
  const names = suspects.slice(0, SUSPECTS_SHOWN).map(describeStep);
  if (suspects.length > SUSPECTS_SHOWN) names.push('a later step');
  return (
    `${names.join(' or ')} undid ${describeStep(step)}, which is therefore not right at the end of this run. ` +
    'Remove one of the steps, or make them agree.'
  );
}
