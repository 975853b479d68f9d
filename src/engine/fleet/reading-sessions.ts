import pLimit from 'p-limit';
import type { InventoryHost } from '../../inventory/index.js';
import type { Host } from '../../platform/api/host.js';
import { abandonedWith } from '../../platform/session/errors.js';
import type { Session } from '../../platform/session/session.js';
import { FactsUnavailable } from '../../inventory/fleet-facts.js';
import { ConnectionError } from '../../transport/transport.js';
import { readerFor } from '../access/reader.js';
import { createConnector } from './connector.js';
import type { GatherOptions } from './fact-store.js';

const CONTROLLER: InventoryHost = {
  name: 'the controller',
  login: {
    name: 'the controller',
    host: 'localhost',
    transport: 'local',
    hostKeyCheck: 'strict',
    connectTimeoutMs: 30_000,
    silenceTimeoutMs: 30_000,
  },
  platform: 'posix',
  sudo: false,
  groups: [],
  vars: new Map(),
};

const AT_ONCE = 8;

/** Sessions for templates that ask another host, or the controller. They only read, and take no lock. */
export class ReadingSessions {
  private readonly limits = { controller: pLimit(AT_ONCE), hosts: pLimit(AT_ONCE) };
  /** Sessions on the controller, kept only while other hosts' pillars wait for one. */
  private readonly idle: Session[] = [];

  constructor(private readonly options: GatherOptions) {}

  /** Without a `host`, it reads the controller. */
  read<Result>(
    host: InventoryHost | undefined,
    work: (reader: () => Host) => Promise<Result>,
  ): Promise<Result> {
    const limit = host ? this.limits.hosts : this.limits.controller;
    return limit(async () => {
      const { stop, abandon } = this.options;
      const connector = createConnector();
      let session = host ? undefined : this.idle.pop();
      try {
        session ??= await connector.open(host ?? CONTROLLER, {
          stopOpening: abandonedWith(abandon, stop),
          abandon: abandonedWith(abandon),
        });
        return await work(readerFor(session));
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        // The host whose template asks is not the one that cannot be reached.
        throw new FactsUnavailable(
          `a template asks ${(host ?? CONTROLLER).name}, which cannot be reached.\n${error.message}`,
        );
      } finally {
        if (session && !host && this.idle.length < limit.pendingCount) this.idle.push(session);
        else await session?.close();
        await connector.close();
      }
    });
  }
}
