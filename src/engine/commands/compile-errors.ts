import type { Compiler } from '../../compile/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { InputError, type Problem } from '../../input/problem.js';
import type { Failure } from '../events/events.js';

/** More problems than a message can show are not collected. The hosts of a fleet mostly repeat the same few. */
const MOST_PROBLEMS = 1000;

export const failureFor = (problems: readonly Problem[]): Failure => {
  const { code, message } = new InputError('states', problems);
  return { code, message };
};

/** Throws all that is wrong with these hosts' states whatever their facts turn out to be. Returns those that may wait for others. */
export async function precheck(compiler: Compiler, hosts: readonly InventoryHost[]): Promise<string[]> {
  const mayWait: string[] = [];
  const problems: Problem[] = [];
  for (const host of hosts) {
    if (problems.length >= MOST_PROBLEMS) break;
    const prechecked = await compiler.precheck(host);
    problems.push(...prechecked.problems.slice(0, MOST_PROBLEMS));
    if (prechecked.mayWait) mayWait.push(host.name);
  }
  if (problems.length > 0) throw new InputError('states', problems);
  return mayWait;
}

/** Counts compile errors. If only some hosts have one, those hosts fail. If all do, the run as a whole is refused. */
export class CompileTally {
  private readonly problems: Problem[] = [];
  private anyCompiled = false;

  compiled(): void {
    this.anyCompiled = true;
  }

  refused(problems: readonly Problem[]): Failure {
    this.problems.push(...problems.slice(0, Math.max(0, MOST_PROBLEMS - this.problems.length)));
    return failureFor(problems);
  }

  /** Set when any host was refused. */
  get anyFailure(): Failure | null {
    return this.problems.length === 0 ? null : failureFor(this.problems);
  }

  /** Set when every host that was compiled was refused. */
  get failure(): Failure | null {
    return this.anyCompiled ? null : this.anyFailure;
  }
}
