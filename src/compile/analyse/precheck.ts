import type { Problem } from '../../input/problem.js';
import { CommonFindings, distinctProblems, explore, problemKey, type Trial } from './branches.js';

export interface Prechecked {
  readonly problems: Problem[];
  /** The host's plan depends on its facts, so only `compile` can tell that it is right. */
  readonly needsFacts: boolean;
}

/**
 * The mistakes that come out whichever way the unknown conditions go. A sound tree is usually cleared by
 * its first route. `proven` holds what other hosts have shown, so a fleet does not prove one mistake anew.
 */
export async function findCertainProblems(trial: Trial, proven: Set<string>): Promise<Prechecked> {
  const common = new CommonFindings();
  let needsFacts = false;
  let isCovered = false;
  for await (const { context, readUnknown, covered } of explore(trial)) {
    common.add(context);
    needsFacts ||= readUnknown;
    isCovered = covered;
    if (covered && common.findings.every((finding) => proven.has(problemKey(finding)))) break;
    if (common.isNarrowing && common.findings.length === 0) break;
  }
  const certain = common.findings.filter(({ kind }) => isCovered || kind === 'definite');
  for (const finding of certain) proven.add(problemKey(finding));
  return { problems: distinctProblems(certain), needsFacts };
}
