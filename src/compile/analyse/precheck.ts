import type { Problem } from '../../input/problem.js';
import { CommonFindings, distinct, explore, keyOf, type Walk } from './branches.js';

export interface Prechecked {
  readonly problems: Problem[];
  /** The host's plan depends on its facts, so only `compile` can tell that it is right. */
  readonly needsFacts: boolean;
}

/**
 * The mistakes that come out whichever way the unknown conditions go. A sound tree is usually cleared by
 * its first route. `proven` holds what other hosts have shown, so a fleet does not prove one mistake anew.
 */
export async function findCertainProblems(walk: Walk, proven: Set<string>): Promise<Prechecked> {
  const common = new CommonFindings();
  let needsFacts = false;
  let isSettled = false;
  for await (const { pass, readUnknown, covered } of explore(walk)) {
    common.add(pass);
    needsFacts ||= readUnknown;
    isSettled = covered;
    if (covered && common.findings.every((finding) => proven.has(keyOf(finding)))) break;
    if (common.isNarrowing && common.findings.length === 0) break;
  }
  const certain = common.findings.filter(({ kind }) => isSettled || kind === 'definite');
  for (const finding of certain) proven.add(keyOf(finding));
  return { problems: distinct(certain), needsFacts };
}
