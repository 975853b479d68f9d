import type { PlatformPath } from 'node:path';
import { LIMITS } from '../../input/limits.js';
import type { Masker } from '../../secrets/masker.js';
import type { AccountManager, Group, User } from './accounts.js';
import { sha256Of, type Content } from './content.js';
import type { Facts } from './facts.js';
import {
  HEAD_BYTES,
  PIECE_BYTES,
  type FileEntry,
  type FileTimes,
  type Located,
  type Newline,
} from './files.js';
import { entriesBelow } from './listing.js';
import { locate } from './locate.js';
import { trace } from '../../transport/trace.js';
import { commandText, type Command, type CommandOutput, type RunCommand } from './operation.js';
import type { PackageManager } from './packages.js';
import type { Identity, HostInfo } from './platform.js';
import { HostError, type Ask, type ProbeQuery } from './probe.js';
import type { Registry } from './registry.js';
import type { ServiceManager } from './services.js';

/**
 * A read-only view of a host, for state functions. Queries made in the same tick share one request, so use
 * `Promise.all` for those that do not depend on each other.
 */
export interface Host {
  readonly facts: Facts;
  readonly identity: Identity;
  readonly paths: PlatformPath;
  /** Gives the same string for all spellings of one path, such as different letter case on Windows. */
  readonly foldPath: (path: string) => string;
  /** The line end of new text files. */
  readonly newline: Newline;
  /**
   * True during a prefetch, before the step is due. A costly check may then throw: it is called again when the
   * step runs.
   */
  readonly lookingAhead?: boolean;
  /** True in the `check` and `react` of a step that has a revert timer, in a dry run too. */
  readonly underRevertTimer?: boolean;
  /** Whether the operator wants to see diffs, which may be worth reading a file for. */
  readonly wantsDiff: boolean;
  /** Whether the text contains a secret. If so, keep it out of a program's arguments, and out of a diff. */
  holdsSecret(text: string): boolean;
  /** Where the text contains secrets, as sorted pairs of offsets. */
  secretsIn(text: string): readonly (readonly [start: number, end: number])[];
  /** Whether a step of the plan reads this file as a secret. */
  isSecretFile(path: string): boolean;
  /** The operator has asked to see secrets. */
  readonly showsSecrets: boolean;
  /**
   * Resolves the symlinks in a path, and with `follow` also a final one. As root, it follows only root's
   * symlinks.
   */
  locate(path: string, options: { readonly follow: boolean }): Promise<Located>;
  /** Locates a file, following links, and hashes it in the same request. */
  hash(path: string): Promise<Located & { readonly sha256: string | null }>;
  /** The bytes of a regular file, or null if nothing is there. */
  read(path: string): Promise<Uint8Array | null>;
  /** Reads a file of any size, one piece at a time. */
  chunks(path: string): AsyncIterable<Uint8Array>;
  /** Reads one path without resolving it, which is cheaper than `locate`. The path must lead through no symlink. */
  entryAt(path: string): Promise<FileEntry | null>;
  sha256At(path: string): Promise<string | null>;
  /**
   * Lists everything below a located directory, by path, parents first. It crosses no symlink and stays on one
   * device. With `stopAtMounts` it enters no bind mount either, and marks each mount point.
   */
  below(path: string, options?: { readonly stopAtMounts: boolean }): Promise<ReadonlyMap<string, FileEntry>>;
  /** The mount points at and below a located path. */
  mounts(path: string): Promise<readonly string[]>;
  /** See `HostInfo.linkVersion`. */
  linkVersion(): number | undefined;
  /** Whether the path exists. It follows any user's symlinks, which is safe because nothing is read or written. */
  exists(path: string): Promise<boolean>;
  user(nameOrUid: string): Promise<User | null>;
  group(nameOrGid: string): Promise<Group | null>;
  /** Runs a program that only reads. It may run early, more than once, and in a dry run. */
  query(argv: readonly string[]): Promise<CommandOutput>;
  /** Like `query`, for a command that needs a user, a directory, variables or input. */
  inspect(command: Command): Promise<CommandOutput>;
  hasProgram(name: string): Promise<boolean>;
  hostsFile(): string;
  accounts(): AccountManager;
  packages(): PackageManager;
  /** The system's service manager, or with `account` that user's own. */
  services(account?: User): ServiceManager;
  registry(): Registry;
  /** Builds the operations that set a file's times, without running them. */
  touching(path: string, times: FileTimes): readonly RunCommand[];
  /** Whether a command with this `milestone` has run on the host during this run. */
  hasRun(milestone: string): boolean;
}

export interface HostSources {
  readonly session: HostInfo;
  readonly ask: Ask;
  /** Whether `ask` would answer without a request. */
  readonly isCached?: (query: ProbeQuery) => boolean;
  readonly wantsDiff: boolean;
  readonly secrets?: Masker;
  readonly showsSecrets?: boolean;
  readonly isSecretFile?: (path: string) => boolean;
  /** Is told of each command before it is asked. */
  readonly onCommand?: (command: Command) => void;
  /** In a dry run, it takes the place of the session's `linkVersion`. */
  readonly plannedLinks?: () => number;
  readonly hasRun: (milestone: string) => boolean;
  /** Finds content with this hash on the controller, which saves downloading it. */
  readonly known: (sha256: string) => Content | undefined;
}

export function createHost({
  session,
  ask,
  isCached = () => false,
  wantsDiff,
  secrets,
  showsSecrets = false,
  isSecretFile = () => false,
  onCommand,
  plannedLinks,
  hasRun,
  known,
}: HostSources): Host {
  const { platform, facts, identity } = session;
  const { paths, files, accounts } = platform;
  const entry = (key: string): Promise<FileEntry | null> => ask({ probe: files.entry, key });

  function checkLink(path: string, link: FileEntry): void {
    if (identity.uid !== 0 || link.uid === 0) return;
    throw new HostError(
      `${path} is a symlink that belongs to uid ${link.uid}, and root does not follow another user's link. ` +
        `Name the real path, or give the link to root (chown -h).`,
    );
  }

  /** Asks for the start of a file, if that costs no request besides the one for its hash. */
  async function headOf(path: string): Promise<Uint8Array | null> {
    const key = paths.normalize(path);
    const query = { probe: files.head, key, weight: HEAD_BYTES };
    return isCached(query) || !isCached({ probe: files.hash, key }) ? ask(query).catch(() => null) : null;
  }

  const host: Host = {
    facts,
    identity,
    paths,
    foldPath: platform.foldPath,
    newline: platform.newline,
    wantsDiff,
    holdsSecret: (text) => secrets?.holdsSecret(text) ?? false,
    secretsIn: (text) => secrets?.spansIn(text) ?? [],
    showsSecrets,
    isSecretFile,
    hasRun,
    entryAt: entry,
    sha256At: (key) => ask({ probe: files.hash, key }),
    async below(key, options) {
      const [names, mounts] = await Promise.all([
        ask({ probe: files.below, key }),
        options?.stopAtMounts ? host.mounts(key) : [],
      ]);
      return entriesBelow(key, names, new Set(mounts.filter((point) => point !== key)), paths, entry);
    },
    mounts: (key) => ask({ probe: files.mounts, key }),
    linkVersion: () => plannedLinks?.() ?? session.linkVersion,
    locate: (path, { follow }) => locate(path, { paths, entry, follow, checkLink }),
    async hash(path) {
      // Ask for the hash at once. Most paths have no symlink, so this usually saves a round trip.
      const [located] = await Promise.all([
        host.locate(path, { follow: true }),
        ask({ probe: files.hash, key: paths.normalize(path) }),
      ]);
      if (located.entry?.type !== 'file') return { sha256: null, ...located };
      const sha256 = await ask({ probe: files.hash, key: located.path });
      if (sha256 === null) throw unreadable(path);
      return { sha256, ...located };
    },
    async read(path) {
      const [found, head] = await Promise.all([host.hash(path), headOf(path)]);
      if (!found.entry) return null;
      if (found.sha256 === null) throw new HostError(`${path} is not a regular file.`);
      const { size } = found.entry;
      if (size > LIMITS.hostFileBytes) throw tooLarge(path);
      if (head && sha256Of(head) === found.sha256) return head;
      const held = known(found.sha256);
      const bytes = await (held && held.hostPath === undefined
        ? held.bytes()
        : ask({ probe: files.bytes, key: found.path, weight: size }));
      if (bytes === null) throw unreadable(path);
      if (bytes.length > LIMITS.hostFileBytes) throw tooLarge(path);
      return bytes;
    },
    async *chunks(path) {
      const found = await host.locate(path, { follow: true });
      const size = found.entry?.size ?? 0;
      if (size <= LIMITS.hostFileBytes) {
        yield (await host.read(path)) ?? Buffer.of();
        return;
      }
      for (let index = 0; index * PIECE_BYTES < size; index++) {
        yield await ask({ probe: platform.piece, key: `${index} ${found.path}`, weight: PIECE_BYTES });
      }
    },
    exists: async (path) =>
      (await locate(path, { paths, entry, follow: true, checkLink: () => undefined })).entry !== null,
    user: (key) => ask({ probe: accounts.user, key }),
    group: (key) => ask({ probe: accounts.group, key }),
    query(argv) {
      onCommand?.({ command: argv });
      trace(1, session.facts.id as string, () => `read: ${argv.join(' ')}`);
      return ask({ probe: platform.query, key: JSON.stringify(argv) });
    },
    inspect(command) {
      onCommand?.(command);
      trace(1, session.facts.id as string, () => `read: ${commandText(command)}`);
      return platform.inspect(ask, command, session);
    },
    hasProgram: (key) => ask({ probe: platform.program, key }),
    accounts: () => platform.accountManager(ask, facts),
    hostsFile: () => platform.hostsFile(facts),
    packages: () => platform.packages(ask, facts),
    services: (account) =>
      platform.services(
        ask,
        facts,
        account && {
          account,
          inspect: (command) => host.inspect(command),
          exists: (path) => host.exists(path),
        },
      ),
    registry: () => platform.registry(ask),
    touching: (path, times) => platform.touch(path, times),
  };
  return host;
}

/** Like `host.locate`, but undefined for a path that cannot be resolved, such as one through another user's link. */
export const locateIfAllowed = (host: Host, path: string, follow: boolean): Promise<Located | undefined> =>
  host.locate(path, { follow }).catch((error: unknown) => {
    if (error instanceof HostError) return undefined;
    throw error;
  });

const unreadable = (path: string): HostError =>
  new HostError(`Cannot read ${path}. Check its permissions, or set "sudo: true" for this host.`);

const tooLarge = (path: string): HostError =>
  new HostError(
    `${path} is larger than the ${LIMITS.hostFileBytes / 2 ** 20} MB that tssh reads from a host.`,
  );
