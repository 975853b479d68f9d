import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { InputError } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/index.js';
import { contentOf, type Content } from '../../platform/api/content.js';
import type { Host } from '../../platform/api/host.js';
import type { Command, CommandOutput } from '../../platform/api/operation.js';
import { HostError } from '../../platform/api/probe.js';
import { abandonedWith, isFatal } from '../../platform/session/errors.js';
import type { Session } from '../../platform/session/session.js';
import type { FleetFiles } from '../../resources/api/state.js';
import { pathOfHostUrl } from '../../resources/files/source/other-host.js';
import { Spool } from '../../resources/files/source/spool.js';
import { readerFor } from '../access/reader.js';
import { createConnector, type Connector } from './connector.js';
import type { GatherOptions } from './fact-store.js';

/** A file up to this size, as keys and certificates are, stays in memory and never touches the controller's disk. */
const IN_MEMORY_BYTES = 256 * 1024;

/** What one run's steps read of other hosts. Each host that is read has one session, which only reads and takes no lock. */
export class HostFiles implements FleetFiles {
  private readonly sources = new Map<string, SourceHost>();
  private connector: Connector | undefined;

  constructor(
    private readonly hosts: ReadonlyMap<string, InventoryHost>,
    private readonly options: GatherOptions,
  ) {}

  open(name: string, path: string): Promise<Content | undefined> {
    return this.sourceOf(name).open(path);
  }

  inspect(name: string, command: Command): Promise<CommandOutput> {
    return this.sourceOf(name).inspect(command);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.sources.values()].map((source) => source.close()));
    await this.connector?.close();
  }

  private sourceOf(name: string): SourceHost {
    const source = this.sources.get(name) ?? new SourceHost(name, () => this.logIn(name));
    this.sources.set(name, source);
    return source;
  }

  private async logIn(name: string): Promise<Session> {
    const host = this.hosts.get(name);
    if (!host) throw new HostError(`There is no host ${name}.`);
    const { stop, abandon } = this.options;
    return (this.connector ??= createConnector()).open(host, {
      stopOpening: abandonedWith(abandon, stop),
      abandon: abandonedWith(abandon),
    });
  }
}

class SourceHost {
  private readonly oneAtATime = pLimit(1);
  private readonly queuedFiles = new Map<string, Promise<Content | undefined>>();
  private readonly queuedCommands = new Map<string, Promise<CommandOutput>>();
  /** By hash, so that a file is transferred once however many hosts take it. */
  private readonly copies = new Map<string, Promise<Content>>();
  /** A failed login is kept too, so that each host that reads from here does not try it again. */
  private session: Promise<Session> | undefined;

  constructor(
    private readonly name: string,
    private readonly logIn: () => Promise<Session>,
  ) {}

  open(path: string): Promise<Content | undefined> {
    return this.look(this.queuedFiles, path, (host) => this.describe(host, path));
  }

  inspect(command: Command): Promise<CommandOutput> {
    return this.look(this.queuedCommands, JSON.stringify(command), (host) => {
      if (host.paths.sep !== '/')
        throw new HostError('It is a Windows host, and this step needs a POSIX shell there.');
      return host.inspect(command);
    });
  }

  async close(): Promise<void> {
    await (await this.session)?.close();
  }

  /** A step may join a look that has not begun, since that sees whatever the step's requisites did. */
  private look<Result>(
    queued: Map<string, Promise<Result>>,
    key: string,
    work: (host: Host) => Promise<Result>,
  ): Promise<Result> {
    const look =
      queued.get(key) ??
      this.oneAtATime(() => {
        queued.delete(key);
        return this.read(work);
      });
    queued.set(key, look);
    return look;
  }

  private async describe(host: Host, written: string): Promise<Content | undefined> {
    const { entry, path, sha256 } = await host.hash(pathOfHostUrl(written, host));
    if (!entry) return undefined;
    if (sha256 === null) throw new HostError(`${written} is not a regular file.`);
    const load = (): Promise<Content> => this.copyOf(path, entry.size, sha256);
    return {
      size: entry.size,
      sha256: () => Promise.resolve(sha256),
      load,
      bytes: async () => (await load()).bytes(),
      async *chunks() {
        yield* (await load()).chunks();
      },
    };
  }

  private copyOf(path: string, size: number, sha256: string): Promise<Content> {
    const transfer = async (host: Host): Promise<Content> => {
      const chunks = atMost(size, host.chunks(path));
      const copy = size > IN_MEMORY_BYTES ? await new Spool().add(chunks) : contentOf(await buffer(chunks));
      if (copy.size === size && (await copy.sha256()) === sha256) return copy;
      throw new HostError(`${path} changed while it was read.`);
    };
    const key = `${size} ${sha256}`;
    let copy = this.copies.get(key);
    if (!copy) {
      this.copies.set(key, (copy = this.oneAtATime(() => this.read(transfer))));
      copy.catch(() => this.copies.delete(key));
    }
    return copy;
  }

  /** Reads with an empty cache. Trouble with this host becomes a HostError, which fails only the step that reads. */
  private async read<Result>(work: (host: Host) => Promise<Result>): Promise<Result> {
    let session: Session | undefined;
    try {
      session = await (this.session ??= this.logIn());
      return await work(readerFor(session)());
    } catch (error) {
      if (!(isFatal(error) || error instanceof HostError || error instanceof InputError)) throw error;
      if (session && isFatal(error)) {
        this.session = undefined;
        await session.close();
      }
      throw new HostError(`Cannot read from ${this.name}: ${error.message}`);
    }
  }
}

/** Stops after the chunk that passes `size`, so that a host cannot send without end. */
async function* atMost(size: number, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let left = size;
  for await (const chunk of chunks) {
    yield chunk;
    if ((left -= chunk.length) < 0) return;
  }
}
