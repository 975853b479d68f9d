import type { Inventory, InventoryHost } from '../inventory/index.js';
import type { Facts } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';
import type { Problem } from '../input/problem.js';
import { PyError, type PyDict, type PyValue } from '../python/index.js';
import type { Grains } from './grains.js';

/** Ends a rendering that is only a check ahead of connecting, where it comes to something that the host decides. */
export class NeedsFacts extends Error {
  override readonly name = 'NeedsFacts';
}

/** A host, as far as it is known. */
export interface KnownHost {
  readonly host: InventoryHost;
  readonly facts?: Facts;
  /** Absent where the facts were given and nothing is connected to. */
  readonly reader?: () => Host;
}

/** All that `salt[...]` functions answer from, while one host's plan is compiled. */
export interface Minion extends KnownHost {
  readonly inventory: Inventory;
  readonly grains: Grains;
  /** One for all of the host's templates: as in Salt, what one changes in it the next one sees. */
  readonly pillar: PyDict;
  readonly opts: PyDict;
  readonly files: {
    list(): readonly string[];
    find(inTree: string): { readonly text: string } | undefined;
  };
  /** Evaluates a Jinja expression of tssh's own, for the serializers that its filters hold. */
  evaluate(expression: string, variables: Readonly<Record<string, PyValue>>): Promise<PyValue>;
  warn(problem: Problem): void;
}

/** `asker` is the function that wants it. */
export function connectedHost({ facts, reader }: KnownHost, caller: string): Host {
  if (!facts) throw new NeedsFacts();
  if (reader) return reader();
  throw new PyError(
    `${caller} asks the host, and with --facts nothing is connected to. Compile without --facts.`,
  );
}
