import type { FleetFacts } from '../inventory/fleet-facts.js';
import type { Inventory, InventoryHost } from '../inventory/index.js';
import type { Facts } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';
import type { Origin, Problem } from '../input/problem.js';
import { PyError, type Keywords, type PyDict, type PyValue } from '../python/index.js';
import type { Grains } from './grains/grains.js';
import type { SaltSetup } from './setup.js';

/** Thrown when a template needs the host's facts during the check before connecting. It ends that rendering. */
export class NeedsFacts extends Error {
  override readonly name = 'NeedsFacts';
}

/** A function needs a connection, and the facts came from `--facts`. */
export class AsksHost extends PyError {}

/** Ends a first attempt at a rendering that turns out to need a session. See `withReader`. */
class NeedsSession extends Error {
  override readonly name = 'NeedsSession';
}

/** What `validate` notes while it compiles one host with made-up facts. */
export interface Sample {
  /** The functions and commands whose answers were made up. */
  readonly guessed: Set<string>;
  /** The files whose rendering ended early. */
  readonly unfinished: Set<string>;
}

/** Other hosts, as `mine.get` sees them. */
export interface Peers {
  /** What the other hosts have answered to this question in this run, by name. Each host that asks adds to it. */
  answersTo<Answer>(question: string): Map<string, Answer>;
  pillarOf(host: InventoryHost): Promise<PyDict>;
  /** Calls a `salt[...]` function as that host would, and logs in there if the function asks it something. */
  call(
    host: InventoryHost,
    name: string,
    args: readonly PyValue[],
    keywords: Keywords,
    at: Pick<Origin, 'file' | 'line'>,
  ): Promise<PyValue>;
}

/** A host, with its facts and its connection if tssh has them yet. */
export interface KnownHost {
  readonly host: InventoryHost;
  readonly facts?: Facts;
  /** Absent if the facts came from `--facts`, so that there is no connection. */
  readonly reader?: () => Host;
  /** Set while the pillar is rendered: `reader` then gives the controller. */
  readonly asksController?: boolean;
}

/** The data that the `salt[...]` functions read while one host's plan is compiled. */
export interface Minion extends KnownHost {
  readonly inventory: Inventory;
  /** Absent during the check before connecting. */
  readonly fleetFacts?: FleetFacts;
  readonly setup: SaltSetup;
  readonly sample?: Sample;
  /** Absent while a pillar is rendered, since pillars that read each other would never end. */
  readonly peers?: Peers;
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
  /** How many calls of `slsutil.renderer` the template is inside. */
  readonly nesting?: number;
  /** Renders Jinja with this minion's variables and `more`. `inTree` is absent for text that is no file's. */
  render(minion: Minion, text: string, inTree: string | undefined, more: Keywords): Promise<string>;
  warn(problem: Problem): void;
}

/** Returns the connected host, or throws if there is no connection. `caller` names the function for the error. */
export function connectedHost({ facts, reader, asksController }: KnownHost, caller: string): Host {
  if (!facts) throw new NeedsFacts();
  if (reader) return reader();
  const why = asksController
    ? 'asks the host that runs tssh, and with --facts no command is run'
    : 'asks the host, and with --facts nothing is connected to';
  throw new AsksHost(`${caller} ${why}. Compile without --facts.`);
}

/**
 * Runs `work` with a reader of the host `name`, or of the controller. Most work asks nothing, so it is first tried
 * without a session, and begun again with one at its first question.
 */
export async function withReader<Result>(
  { fleetFacts }: Minion,
  name: string | undefined,
  work: (reader: KnownHost['reader']) => Promise<Result>,
): Promise<Result> {
  if (!fleetFacts?.read) return work(undefined);
  try {
    return await work(() => {
      throw new NeedsSession();
    });
  } catch (error) {
    if (!(error instanceof NeedsSession)) throw error;
    return fleetFacts.read(name, work);
  }
}
