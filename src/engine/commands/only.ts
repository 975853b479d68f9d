import type { Compiler } from '../../compile/index.js';
import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { Failure } from '../events/events.js';
import { reactionChainOf } from '../host/revert-timers.js';

/** Cuts plans down to the steps that `--only` names. An id need not be in every host's plan, but must be in one. */
export class StepFilter {
  private readonly seen = new Set<string>();
  private plansSeen = 0;

  /** `hosts` is the whole selection, other shards included. */
  constructor(
    private readonly words: readonly string[],
    private readonly hosts: readonly InventoryHost[],
  ) {}

  /** Throws for an id that no host has, whatever its facts. */
  async precheck(compiler: Compiler): Promise<void> {
    for (const host of this.hosts) {
      const ids = await compiler.stepIds(host);
      if (!ids) return;
      for (const id of ids) this.seen.add(id);
      if (!this.refusal()) return;
    }
    const refusal = this.refusal();
    if (refusal) throw refusal;
  }

  filter(plan: Plan): Plan {
    const ids = new Set(plan.map(({ id }) => id));
    for (const id of ids) this.seen.add(id);
    this.plansSeen++;
    const wanted = new Set(this.idsMeant(ids));
    const kept = withRequisites(
      plan,
      plan.filter(({ id }) => wanted.has(id)),
    );
    return plan.filter(({ key }) => kept.has(key));
  }

  /** Set once every host's plan has been seen, if an id was in none. */
  failure(): Failure | null {
    const refusal = this.plansSeen === this.hosts.length ? this.refusal() : undefined;
    return refusal ? { code: refusal.code, message: refusal.message } : null;
  }

  /** Splits each value of `--only` at its commas, unless the whole value is an id: an id may hold a comma. */
  private idsMeant(known: ReadonlySet<string>): string[] {
    return this.words.flatMap((word) => (known.has(word) ? [word] : word.split(',').map((id) => id.trim())));
  }

  private refusal(): InputError | undefined {
    const problems = this.idsMeant(this.seen)
      .filter((id) => !this.seen.has(id))
      .map((id) => ({
        message:
          `--only ${JSON.stringify(id)}: no selected host has a step with this id.${didYouMean(id, this.seen)} ` +
          'Expected an id that "tssh compile" lists.',
      }));
    return problems.length > 0 ? new InputError('usage', problems) : undefined;
  }
}

/** The keys of the wanted steps and of all that they need. */
function withRequisites(plan: Plan, wanted: readonly Step[]): Set<StepKey> {
  const steps = new Map(plan.map((step) => [step.key, step]));
  const kept = new Set(wanted.map(({ key }) => key));
  // A set's iterator also visits what is added on the way.
  for (const key of kept) {
    const step = steps.get(key);
    for (const target of Object.values(step?.requisites ?? {}).flat()) kept.add(target);
    // The reactions to a step with a revert timer run too. A later run would run them with no timer, and risk a lock-out.
    if (step?.revertMs !== undefined)
      for (const reactor of reactionChainOf(step, plan).reactors) kept.add(reactor.key);
  }
  return kept;
}
