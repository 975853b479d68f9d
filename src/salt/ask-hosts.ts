import type { Problem } from '../input/problem.js';
import type { InventoryHost } from '../inventory/index.js';
import type { Minion } from './minion.js';

class Answer<Result> {
  readonly warnings: Problem[] = [];
  readonly settled: Promise<void>;
  outcome?: PromiseSettledResult<Result>;

  constructor(minion: Minion, work: (asker: Minion) => Promise<Result>) {
    const asker: Minion = { ...minion, warn: (problem) => void this.warnings.push(problem) };
    this.settled = Promise.allSettled([work(asker)]).then(([outcome]) => void (this.outcome = outcome));
  }
}

/**
 * Runs `work` for all the hosts at once, so that their logins overlap. A failure is always that of the first host.
 * Another host's answer to a `question` is worked out once in a run, and its warnings go to each host that asks. So
 * `work` must give the same for every asker, except about the asker itself.
 */
export async function askHosts<Result>(
  question: readonly string[],
  hosts: readonly InventoryHost[],
  minion: Minion,
  work: (host: InventoryHost, asker: Minion) => Promise<Result>,
): Promise<Result[]> {
  const shared = minion.peers?.answersTo<Answer<Result>>(JSON.stringify(question));
  const answers = hosts.map((host) => {
    const known = host.name === minion.host.name ? undefined : shared;
    let answer = known?.get(host.name);
    if (answer) return answer;
    answer = new Answer(minion, (asker) => work(host, asker));
    known?.set(host.name, answer);
    return answer;
  });
  await Promise.all(answers.filter(({ outcome }) => !outcome).map(({ settled }) => settled));
  return answers.map(({ outcome, warnings }) => {
    for (const warning of warnings) minion.warn(warning);
    if (outcome?.status !== 'fulfilled') throw outcome?.reason;
    return outcome.value;
  });
}
