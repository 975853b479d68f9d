import type { FleetFacts } from '../inventory/fleet-facts.js';
import type { Inventory, InventoryHost } from '../inventory/index.js';
import type { Facts } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';
import type { Problem } from '../input/problem.js';
import { PyError, type PyDict, type PyValue } from '../python/index.js';
import type { Grains } from './grains.js';

/** Thrown when a template needs the host's facts during the check before connecting. It ends that rendering. */
export class NeedsFacts extends Error {
  override readonly name = 'NeedsFacts';
}

/** A host, with its facts and its connection if tssh has them yet. */
export interface KnownHost {
  readonly host: InventoryHost;
  readonly facts?: Facts;
  /** Absent if the facts came from `--facts`, so that there is no connection. */
  readonly reader?: () => Host;
}

/** The data that the `salt[...]` functions read while one host's plan is compiled. */
export interface Minion extends KnownHost {
  readonly inventory: Inventory;
  /** Absent during the check before connecting. */
  readonly fleetFacts?: FleetFacts;
  readonly grains: Grains;
  /** All of the host's templates share this dict. As in Salt, a change by one template is visible to the next. */
  readonly pillar: PyDict;
  readonly opts: PyDict;
  readonly files: {
    list(): readonly string[];
    find(inTree: string): { readonly text: string } | undefined;
  };
  /** Evaluates a Jinja expression written in tssh's code, so that `slsutil` can reuse the serializing filters. */
  evaluate(expression: string, variables: Readonly<Record<string, PyValue>>): Promise<PyValue>;
  warn(problem: Problem): void;
}

/** Returns the connected host, or throws if there is no connection. `caller` names the function for the error. */
export function connectedHost({ facts, reader }: KnownHost, caller: string): Host {
  if (!facts) throw new NeedsFacts();
  if (reader) return reader();
  throw new PyError(
    `${caller} asks the host, and with --facts nothing is connected to. Compile without --facts.`,
  );
}
