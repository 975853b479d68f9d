import { setImmediate } from 'node:timers/promises';
import type { FleetFacts, GatheredFacts } from '../../inventory/fleet-facts.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Facts } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import { Abandoned } from '../../platform/session/errors.js';
import type { Session } from '../../platform/session/session.js';
import type { Project } from '../../project/open.js';
import { ConnectionError } from '../../transport/transport.js';
import { keepFacts, lastSeenFacts } from './last-seen-facts.js';
import type { ReadingSessions } from './reading-sessions.js';
import { visitHosts, type FleetOptions } from './visit-hosts.js';

export type GatherOptions = Pick<FleetOptions, 'parallel' | 'stop' | 'abandon'>;

/** A host's facts, or the message of the login that failed. */
type Login = Facts | string;

interface Batch {
  readonly names: string[];
  readonly done: Promise<void>;
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/**
 * Gathers hosts' facts on demand, each once in a run. It never waits for a host's turn in the run: a host that has no
 * session yet gets a login of its own, which only reads, takes no lock and no place of `--parallel`.
 */
export class FactStore implements FleetFacts {
  private readonly offered = new Map<string, Promise<Login | undefined>>();
  private readonly gathering = new Map<string, Promise<void>>();
  private readonly gathered = new Map<string, GatheredFacts>();
  private next: Batch | undefined;
  private sessions: ReadingSessions | undefined;

  constructor(
    private readonly project: Project,
    private readonly options: GatherOptions,
  ) {}

  /** Saves a login, by taking the facts of a session that the run opens anyway. */
  offer(name: string, opening: Promise<Session>): void {
    const unreachable = (error: unknown): string | undefined =>
      error instanceof ConnectionError ? error.message : undefined;
    this.offered.set(
      name,
      opening.then(({ facts }) => facts, unreachable),
    );
  }

  known(name: string): GatheredFacts | undefined {
    return this.gathered.get(name);
  }

  async gather(names: Iterable<string>): Promise<void> {
    const missing = [...names].filter((name) => !this.gathered.has(name));
    for (const name of missing) {
      if (this.gathering.has(name)) continue;
      this.next ??= this.startBatch();
      this.next.names.push(name);
      this.gathering.set(name, this.next.done);
    }
    await Promise.all([...new Set(missing.flatMap((name) => this.gathering.get(name) ?? []))]);
  }

  async read<Result>(
    name: string | undefined,
    work: (reader: () => Host) => Promise<Result>,
  ): Promise<Result> {
    const host = name === undefined ? undefined : this.project.inventory.hosts.get(name);
    if (name !== undefined && !host) throw new Error(`There is no host ${name}.`);
    const loaded = await import('./reading-sessions.js');
    return (this.sessions ??= new loaded.ReadingSessions(this.options)).read(host, work);
  }

  /** The hosts that are asked for in one tick are visited together, `parallel` at a time. */
  private startBatch(): Batch {
    const names: string[] = [];
    const done = setImmediate().then(() => {
      this.next = undefined;
      return this.gatherFresh(names);
    });
    return { names, done };
  }

  private async gatherFresh(names: readonly string[]): Promise<void> {
    const offered = await Promise.all(names.map(async (name) => this.offered.get(name)));
    const logins = new Map(names.map((name, index) => [name, offered[index]]));
    const rest = names.flatMap((name) =>
      logins.get(name) ? [] : (this.project.inventory.hosts.get(name) ?? []),
    );
    if (rest.length > 0) await this.logIn(rest, logins);
    if (this.options.stop?.aborted || this.options.abandon?.aborted) throw new Abandoned();
    for (const [name, login = 'It is not in the inventory.'] of logins)
      this.gathered.set(name, typeof login === 'string' ? this.recall(name, login) : this.keep(name, login));
  }

  private logIn(hosts: readonly InventoryHost[], logins: Map<string, Login | undefined>): Promise<void> {
    const { parallel, stop, abandon } = this.options;
    return visitHosts(
      hosts,
      { targets: [], parallel, stop, abandon },
      {
        work({ name }, { facts }) {
          logins.set(name, facts);
          return Promise.resolve({ status: 'ok', error: null });
        },
        finished({ name }, { error }) {
          if (error) logins.set(name, error.message);
        },
      },
    );
  }

  private keep(name: string, facts: Facts): GatheredFacts {
    const trouble = keepFacts(this.project, name, facts);
    if (trouble === undefined) return { facts };
    return {
      facts,
      warning: `Facts cannot be kept in .tssh/ for a run in which a host is down (${trouble}).`,
    };
  }

  private recall(name: string, why: string): GatheredFacts {
    const last = lastSeenFacts(this.project, name);
    if (typeof last === 'string')
      return { failure: `the facts of ${name} are needed, and it cannot be reached. ${last}\n${why}` };
    const warning = `${name} cannot be reached, so its facts are those last seen, ${ageOf(last.seen)} ago.\n${why}`;
    return { facts: last.facts, warning };
  }
}

function ageOf(time: Date): string {
  const seconds = Math.max(0, (Date.now() - time.getTime()) / 1000);
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? ['second', 1];
  const count = Math.floor(seconds / length);
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}
