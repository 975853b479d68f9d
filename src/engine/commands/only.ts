import type { Compiler } from '../../compile/index.js';
import { enclosingNames } from '../../compile/model/instances.js';
import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/index.js';
import { globMatcher } from '../../python/fnmatch.js';
import type { Failure } from '../events/events.js';
import { reactionChainOf } from '../host/revert-timers.js';
import { withRequisites } from '../host/with-requisites.js';

type Named = Pick<Step, 'id' | 'sls' | 'instance'>;

/** What `sls:NAME` selects a step by: its state, its instance, and the instances around that. */
const statesOf = ({ sls, instance }: Named): string[] => [sls, ...enclosingNames(instance?.name)];

export interface StepChoice {
  /** Ids of steps, globs of ids, and `sls:NAME`. Only these run, with what they require. */
  readonly only?: readonly string[];
  /** The same kinds of word. These steps do not run, even if another requires them. */
  readonly skip?: readonly string[];
}

/** An id is taken as it is written, before it is read as a state's name or as a glob. */
function matcherOf(
  word: string,
  ids: ReadonlySet<string>,
  steps: readonly Named[],
): (step: Named) => boolean {
  if (ids.has(word)) return ({ id }) => id === word;
  const state = /^sls:\s*(.+)$/s.exec(word)?.[1];
  // As in a requisite, a name that an instance and a state share means the instance.
  const isInInstance = ({ instance }: Named): boolean => enclosingNames(instance?.name).includes(state ?? '');
  if (steps.some(isInInstance)) return isInInstance;
  const matches = globMatcher(state ?? word) ?? ((text: string) => text === state);
  return state === undefined
    ? ({ id }) => matches(id)
    : (step) => statesOf(step).some((name) => matches(name));
}

/** Cuts plans down by `--only` and `--skip`. A word need not match in every host's plan, but must in one. */
export class StepFilter {
  private readonly ids = new Set<string>();
  private readonly states = new Set<string>();
  private readonly matched = new Set<string>();
  private plansSeen = 0;

  /** `hosts` is the whole selection, other shards included. */
  constructor(
    private readonly choice: StepChoice,
    private readonly hosts: readonly InventoryHost[],
  ) {}

  /** Throws for a word that matches no step of any host, whatever its facts. */
  async precheck(compiler: Compiler): Promise<void> {
    for (const host of this.hosts) {
      const steps = await compiler.stepLabels(host);
      if (!steps) return;
      this.note(steps);
      if (!this.refusal()) return;
    }
    const refusal = this.refusal();
    if (refusal) throw refusal;
  }

  /** The keys of the steps that the flags themselves select. */
  select(steps: readonly (Named & Pick<Step, 'key'>)[]): StepKey[] {
    const { only = [], skip = [] } = this.choice;
    const skipped = this.matching(skip, steps);
    const wanted = only.length > 0 ? [...this.matching(only, steps)] : steps;
    return wanted.filter((step) => !skipped.has(step)).map(({ key }) => key);
  }

  /** `needed` has the steps that selected steps of other hosts wait for. */
  filter(plan: Plan, needed: Iterable<StepKey> = []): Plan {
    this.note(plan);
    this.plansSeen++;
    const wanted = [...this.select(plan), ...needed].map((key) => ({ key }));
    const kept = withRequisites(plan, wanted);
    const skipped = this.matching(this.choice.skip ?? [], plan);
    // Without its reactions, a change with a revert timer is not tested, and a later run would restart with no timer.
    const isUntestable = (step: Step): boolean =>
      step.revertMs !== undefined && reactionChainOf(step, plan).reactors.some((each) => skipped.has(each));
    return plan.filter(
      (step) => kept.has(step.key) && !skipped.has(step) && !(skipped.size > 0 && isUntestable(step)),
    );
  }

  /** Set once every host's plan has been seen, if a word matched in none. */
  failure(): Failure | null {
    const refusal = this.plansSeen === this.hosts.length ? this.refusal() : undefined;
    return refusal ? { code: refusal.code, message: refusal.message } : null;
  }

  private note(steps: readonly Named[]): void {
    for (const step of steps) {
      this.ids.add(step.id);
      for (const name of statesOf(step)) this.states.add(`sls:${name}`);
    }
    this.matching([...(this.choice.only ?? []), ...(this.choice.skip ?? [])], steps);
  }

  private matching<Item extends Named>(words: readonly string[], steps: readonly Item[]): Set<Item> {
    const ids = new Set(steps.map(({ id }) => id));
    const found = new Set<Item>();
    for (const word of splitAtCommas(words, ids)) {
      for (const step of steps.filter(matcherOf(word, ids, steps))) {
        found.add(step);
        this.matched.add(word);
      }
    }
    return found;
  }

  private refusal(): InputError | undefined {
    const problems = (['only', 'skip'] as const).flatMap((flag) =>
      splitAtCommas(this.choice[flag] ?? [], this.ids)
        .filter((word) => !this.matched.has(word))
        .map((word) => {
          const isState = word.startsWith('sls:');
          const hint =
            didYouMean(word, isState ? this.states : this.ids) ||
            (this.states.has(`sls:${word}`) ? ` For the state, write sls:${word}.` : '');
          return {
            message:
              `--${flag} ${JSON.stringify(word)}: no selected host has a step ${isState ? 'of this state' : 'with this id'}.${hint} ` +
              'Expected an id that "tssh compile" lists, a glob of ids, or sls:NAME.',
          };
        }),
    );
    return problems.length > 0 ? new InputError('usage', problems) : undefined;
  }
}

/** Splits each value of a flag at its commas, unless the whole value is an id: an id may hold a comma. */
const splitAtCommas = (words: readonly string[], ids: ReadonlySet<string>): string[] =>
  words.flatMap((word) => (ids.has(word) ? [word] : word.split(',').map((id) => id.trim())));
