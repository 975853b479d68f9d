import type { Origin, Problem } from '../input/problem.js';
import type { Facts } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';

/** A host's facts, with a `warning` if they are only those last seen. Without facts, `failure` says why. */
export type GatheredFacts =
  | { readonly facts: Facts; readonly warning?: string }
  | { readonly facts?: undefined; readonly failure: string };

/** The facts of the inventory's hosts, during one run. A host's facts never change once they are known. */
export interface FleetFacts {
  /** Nothing is connected to, so the facts are not really those of the hosts. */
  readonly isOffline?: boolean;
  /** Undefined until the host's facts have been gathered. */
  known(name: string): GatheredFacts | undefined;
  /** Resolves once `known` answers for each of these hosts. */
  gather(names: Iterable<string>): Promise<void>;
  /** Gives `work` a session that only reads, on a host or else on the controller. Absent if nothing is connected to. */
  read?<Result>(name: string | undefined, work: (reader: () => Host) => Promise<Result>): Promise<Result>;
}

/** A template needs facts that cannot be had. That is no mistake in the tree, so it fails only the rendering host. */
export class FactsUnavailable extends Error {
  override readonly name = 'FactsUnavailable';
  readonly code = 'facts-unavailable';

  constructor(failure: string, at?: Pick<Origin, 'file' | 'line'>) {
    super(at ? `${at.file}:${at.line}: ${failure}` : failure);
  }
}

/** Returns the facts for a template, and passes on their warning. Throws FactsUnavailable if there are none. */
export function requireFacts(
  gathered: GatheredFacts,
  user: { warn(problem: Problem): void },
  at?: Pick<Origin, 'file' | 'line'>,
): Facts {
  if (!gathered.facts) throw new FactsUnavailable(gathered.failure, at);
  if (gathered.warning !== undefined) user.warn({ message: gathered.warning });
  return gathered.facts;
}

function offline(answer: (name: string) => GatheredFacts): FleetFacts {
  return { isOffline: true, known: answer, gather: () => Promise.resolve() };
}

/** For `--facts`, which gives every host the same. */
export const givenFleetFacts = (given: Facts): FleetFacts => offline((id) => ({ facts: { id, ...given } }));

export const NO_FLEET_FACTS = offline((name) => ({
  failure: `this command cannot read the facts of ${name}.`,
}));
