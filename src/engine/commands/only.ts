import type { Compiler } from '../../compile/index.js';
import type { Plan, RequisiteKind, Step } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { Failure } from '../events/events.js';
import { chainFrom } from '../host/revert-timers.js';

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

  narrow(plan: Plan): Plan {
    const ids = new Set(plan.map(({ id }) => id));
    for (const id of ids) this.seen.add(id);
    this.plansSeen++;
    const wanted = new Set(this.idsMeant(ids));
    return keepOnly(
      plan,
      withRequisites(plan, (step) => wanted.has(step.id)),
    );
  }

  /** Set once every host's plan has been seen, if an id was in none. */
  failure(): Failure | null {
    const refusal = this.plansSeen === this.hosts.length ? this.refusal() : undefined;
    return refusal ? { code: refusal.code, message: refusal.message } : null;
  }

  /** An id may hold a comma, so a word is a list only where it is no id. */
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

function withRequisites(plan: Plan, isWanted: (step: Step) => boolean): Set<number> {
  const kept = new Set(plan.flatMap((step, index) => (isWanted(step) ? [index] : [])));
  // A set's iterator also visits what is added on the way.
  for (const index of kept) {
    for (const target of Object.values(plan[index]?.requisites ?? {}).flat()) kept.add(target);
    // Left out, a reaction would be owed to a later run, where nothing would revert a lock-out.
    if (plan[index]?.revertMs === undefined) continue;
    for (const at of chainFrom(plan, index).reactors) kept.add(at);
  }
  return kept;
}

function keepOnly(plan: Plan, kept: ReadonlySet<number>): Plan {
  const places = new Map([...kept].sort((a, b) => a - b).map((index, place) => [index, place]));
  return plan
    .filter((_, index) => kept.has(index))
    .map((step) => {
      const requisites = { ...step.requisites };
      for (const kind of Object.keys(requisites) as RequisiteKind[]) {
        requisites[kind] = requisites[kind].flatMap((target) => places.get(target) ?? []);
      }
      return { ...step, requisites };
    });
}
