import type { Compiler } from '../../compile/index.js';
import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { Failure } from '../events/events.js';
import { withRequisites } from '../host/with-requisites.js';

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

  /** The keys of the steps that the flag itself names. */
  select(steps: readonly Pick<Step, 'id' | 'key'>[]): StepKey[] {
    const wanted = new Set(this.idsMeant(new Set(steps.map(({ id }) => id))));
    return steps.filter(({ id }) => wanted.has(id)).map(({ key }) => key);
  }

  /** `needed` has the steps that selected steps of other hosts wait for. */
  filter(plan: Plan, needed: Iterable<StepKey> = []): Plan {
    for (const { id } of plan) this.seen.add(id);
    this.plansSeen++;
    const kept = withRequisites(
      plan,
      [...this.select(plan), ...needed].map((key) => ({ key })),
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
