// A Handlebars template runs synchronously, and cannot wait for a login. So a run takes facts that have not been
// gathered as unknown and notes their hosts. Those are then gathered together, and the template runs again.
import type { Origin } from '../../input/problem.js';
import { fromJson, type Value } from '../../input/value.js';
import { requireFacts } from '../../inventory/fleet-facts.js';
import type { Facts } from '../../platform/api/facts.js';
import { ANY_FACTS, hostNameOf } from '../host-values.js';
import type { Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import type { Path } from './syntax.js';
import { childOf } from './values.js';

class FactsMissing extends Error {
  constructor(readonly hosts: ReadonlySet<string>) {
    super('A template needs facts that have not been gathered.');
  }
}

const factValues = new WeakMap<Facts, Value>();

/** Calls `render` until it has had the facts of every host that it reads. */
export async function gatheringFacts<Result>(scope: Scope, render: () => Result): Promise<Result> {
  for (;;) {
    try {
      return render();
    } catch (error) {
      if (!(error instanceof FactsMissing)) throw error;
      await scope.templateContext.fleetFacts?.gather(error.hosts);
    }
  }
}

/** What one run of a template reads from outside itself: hosts' facts, top-level names and assumed conditions. */
export class Reads {
  /** While a loop is being cached: its bare names that were looked up at the top level. */
  topLevel: Set<Path> | undefined;
  /** The hosts whose facts came with a warning, once for each read. */
  readonly warnedOf: string[] = [];
  factReads = 0;
  decisions = 0;
  private missing: Set<string> | undefined;

  constructor(private readonly scope: Scope) {}

  get lacksFacts(): boolean {
    return this.missing !== undefined;
  }

  /** Like `childOf`, but a host also has `facts`. */
  childOf(value: Value, key: string, at: Origin): Value | undefined {
    const host = key === 'facts' ? hostNameOf(value) : undefined;
    return host === undefined ? childOf(value, key) : this.factsOf(host, at);
  }

  factsOf(host: string, at: Origin): Value {
    const { templateContext, assumptions } = this.scope;
    this.factReads++;
    if (!templateContext.fleetFacts) {
      assumptions.noteUnknown();
      return ANY_FACTS;
    }
    const gathered = templateContext.fleetFacts.known(host);
    if (!gathered) {
      (this.missing ??= new Set()).add(host);
      return UNKNOWN;
    }
    const facts = requireFacts(gathered, templateContext, at);
    if (gathered.facts && gathered.warning !== undefined) this.warnedOf.push(host);
    const value = factValues.get(facts) ?? fromJson(facts);
    factValues.set(facts, value);
    return value;
  }

  /** A block with such a subject runs neither branch, so that no host is read for a branch that is not taken. */
  mayDependOnMissingFacts(subject: Value | undefined): boolean {
    return this.lacksFacts && subject instanceof Unknown;
  }

  /** Chooses the branch of a block whose subject is unknown. */
  decide(block: object): boolean {
    this.decisions++;
    return this.scope.assumptions.decide(block);
  }

  /** Ends the run, for `gatheringFacts` to repeat it, if it lacked any facts. */
  requireGathered(): void {
    if (this.missing) throw new FactsMissing(this.missing);
  }
}
