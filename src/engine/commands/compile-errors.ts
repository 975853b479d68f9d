import type { Compiler } from '../../compile/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { InputError, type Problem } from '../../input/problem.js';
import type { Failure } from '../events/events.js';

/** Enough to fill a message. A fleet mostly repeats the same few. */
const MOST_PROBLEMS = 1000;

export const failureFor = (problems: readonly Problem[]): Failure => {
  const { code, message } = new InputError('states', problems);
  return { code, message };
};

/** Throws all that is wrong with these hosts' states whatever their facts turn out to be. */
export async function precheck(compiler: Compiler, hosts: readonly InventoryHost[]): Promise<void> {
  const problems: Problem[] = [];
  for (const host of hosts) {
    if (problems.length >= MOST_PROBLEMS) break;
    problems.push(...(await compiler.precheck(host)).problems.slice(0, MOST_PROBLEMS));
  }
  if (problems.length > 0) throw new InputError('states', problems);
}

/** Tells a mistake that some hosts' facts bring out from one that refuses the whole run. */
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
