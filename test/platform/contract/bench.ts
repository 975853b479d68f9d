import { openAnySession } from '../../../src/platform/open-session.js';
import { contentOf } from '../../../src/platform/api/content.js';
import { createHost } from '../../../src/platform/api/host.js';
import { createTransports } from '../../../src/transport/index.js';
import { startRelay } from '../../lab/index.js';
import { loginOf } from '../../transport/session.js';

export interface Subject {
  readonly platform: 'posix' | 'windows';
  readonly host: Parameters<typeof startRelay>[0];
  /** An empty directory. */
  readonly root: string;
  readonly shell?: string;
  /** Each is text for that shell, and starts in `root`. */
  readonly commands: {
    /** Prints WORD, its input and the name of its directory, says "trouble" on stderr, and exits with 3. */
    readonly talk: string;
    readonly exit: (code: number) => string;
    readonly hang: string;
    /** Adds an x to the file "count", prints "begun", waits for the file "go", and prints "ended". */
    readonly paused: string;
  };
}

export const JOB = '20260101-000000-0001';

/** One session for most tests, and the means to open others. */
export async function benchOn(subject: Subject) {
  const transport = createTransports();
  const relay = await startRelay(subject.host);
  const stateDir = `${subject.root}/state`;
  const login = loginOf(relay.settings(), { transport: 'ssh2', connectTimeoutMs: 180_000 });
  const open = (options) =>
    openAnySession({ transport, login, sudo: false }, subject.platform, { name: 'one', ...options });
  const locking = (id: string, who: string) => ({ job: { id, stateDir, silenceMs: 300_000, lock: { who } } });
  const session = await open({ ...locking(JOB, 'first'), reconnectMs: 300_000 });

  async function ask({ probe, key }) {
    const [printed] = (await session.exchange({ operations: [], batches: [{ probe, keys: [key] }] })).printed;
    return probe.parse(printed, [key])[0];
  }
  const path = (...names: string[]) => session.platform.paths.join(subject.root, ...names);
  return {
    ...subject,
    relay,
    stateDir,
    open,
    locking,
    session,
    path,
    /** It has no cache. */
    reader: createHost({ session, ask, wantsDiff: false, hasRun: () => false, known: () => undefined }),
    act: async (operations, more = {}) =>
      (await session.exchange({ operations, batches: [], ...more })).results,
    write: (name: string, data, more = {}) => ({
      kind: 'write',
      path: path(name),
      content: contentOf(data),
      mode: 0o644,
      ...more,
    }),
    command: (command: string, more = {}) => ({
      kind: 'run',
      command,
      shell: subject.shell,
      cwd: subject.root,
      ...more,
    }),
    async close() {
      await session.close();
      await transport.close();
    },
  };
}

export const statuses = (results) => results.map(({ status }) => status);
