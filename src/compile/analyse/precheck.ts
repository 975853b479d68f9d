import type { Problem } from '../../input/problem.js';
import { CommonFindings, distinctProblems, explore, problemKey, type Trial } from './branches.js';
import { mentionsHosts } from './watched.js';

export interface Prechecked {
  readonly problems: Problem[];
  /** The host's plan depends on its facts, so it must be compiled again with them to rule out mistakes. */
  readonly needsFacts: boolean;
  /** With some facts, one of the host's steps waits for another host. */
  readonly mayWait: boolean;
}

/**
 * Returns the mistakes that appear whichever way the unknown conditions go. A correct tree usually needs one trial.
 * `proven` has the keys of mistakes that are certain for other hosts, so that later hosts need fewer trials.
 */
export async function findCertainProblems(trial: Trial, proven: Set<string>): Promise<Prechecked> {
  const common = new CommonFindings();
  let needsFacts = false;
  let isCovered = false;
  let mayWait = false;
  for await (const { context, readUnknown, covered } of explore(trial)) {
    common.add(context);
    needsFacts ||= readUnknown;
    isCovered = covered;
    mayWait ||= context.waits.length > 0;
    if (!covered && !mayWait && mentionsHosts(context)) continue;
    if (covered && common.findings.every((finding) => proven.has(problemKey(finding)))) break;
    if (common.canOnlyShrink && common.findings.length === 0) break;
  }
  const certain = common.findings.filter(({ kind }) => isCovered || kind === 'definite');
  for (const finding of certain) proven.add(problemKey(finding));
  return { problems: distinctProblems(certain), needsFacts, mayWait };
}
