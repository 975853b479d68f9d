import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { contentOf } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { INLINE_BYTES, type Operation, type OperationResult } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Session, SessionOptions } from '../../../platform/session/session.js';
import { readerFor } from '../../access/reader.js';
import { failed, findingOf, ok, warning, type Finding, type Result } from './finding.js';
import { PLATFORM_CHECKS } from './platforms.js';
import { printedBy } from './reading.js';

const RECONNECT_MS = 30_000;
const REQUEST_MS = 60_000;
const REMOVAL_TRIES = 10;

/**
 * The checks that write. They run in a second session, whose state folder is a temporary folder, so that they
 * neither lock the host nor leave anything on it. `reader` removes that folder.
 */
export async function writingChecks(
  reader: Session,
  open: (options: Omit<SessionOptions, 'name'>) => Promise<Session>,
): Promise<Finding[]> {
  const host = readerFor(reader)();
  const { shell, tryTemporaryFolder, printTemporaryFolder } = PLATFORM_CHECKS[reader.platform.name];
  const name = `tssh-doctor-${randomBytes(8).toString('hex')}`;
  let folder = '';
  let session: Session | undefined;
  // The waiting command ends only after the new login, so it cannot pass by finishing before the cut.
  const onActivity: SessionOptions['onActivity'] = (activity) => {
    if (activity === null && session?.epoch)
      reader.test([[{ command: 'mkdir go', shell, cwd: folder }]]).catch(() => undefined);
  };
  const temporary = tryTemporaryFolder ? [await temporaryFolder(host, tryTemporaryFolder)] : [];
  const files = await findingOf('files', async () => {
    const parent = await printedBy(host, { command: printTemporaryFolder, shell });
    folder = host.paths.join(parent, name);
    session = await open({ job: { id: name, stateDir: folder }, reconnectMs: RECONNECT_MS, onActivity });
    return writeAndRename(session, folder);
  });
  const opened = session;
  const commands = opened ? [await findingOf('reconnect', () => outliveConnection(opened, folder))] : [];
  await opened?.close();
  return [...temporary, files, ...commands, ...(folder ? [await cleanUp(reader, folder)] : [])];
}

const temporaryFolder = (host: Host, command: string): Promise<Finding> =>
  findingOf(
    'temporary folder',
    async () => ok(await printedBy(host, { command })),
    (detail) =>
      warning(detail, 'cmd.script and some other steps need it. Make it writable, or set TMPDIR there.'),
  );

async function writeAndRename(session: Session, folder: string): Promise<Result> {
  const { paths } = session.platform;
  // Content of these two sizes reaches the host in different ways.
  const files = [100, INLINE_BYTES + 1].map((size) => ({
    content: contentOf(randomBytes(size)),
    path: paths.join(folder, `${size} it's é`),
    to: paths.join(folder, `${size} renamed`),
  }));
  const operations = files.flatMap(({ content, path, to }): Operation[] => [
    { kind: 'write', path, content, mode: 0o600 },
    { kind: 'rename', path, to },
  ]);
  for (const operation of operations)
    requireDone(
      (await session.exchange({ operations: [operation], batches: [], limitMs: REQUEST_MS })).results[0],
    );
  const host: Host = readerFor(session)();
  for (const { content, path, to } of files) {
    const [old, hash, bytes] = await Promise.all([host.entryAt(path), host.sha256At(to), host.read(to)]);
    if (
      old ||
      hash !== (await content.sha256()) ||
      !bytes ||
      !Buffer.from(bytes).equals(await content.bytes())
    )
      return failed(
        `a file of ${content.size} bytes did not read back as written`,
        'Do not manage files here.',
      );
  }
  return ok('written, renamed, hashed and read back');
}

async function outliveConnection(session: Session, folder: string): Promise<Result> {
  const { epoch } = session;
  const { shell, waiting } = PLATFORM_CHECKS[session.platform.name];
  const { results } = await session.exchange({
    operations: [
      { kind: 'run', command: waiting(session.platform.paths.basename(folder)), shell, cwd: folder },
    ],
    batches: [],
    limitMs: REQUEST_MS,
    onOutput: () => (session.epoch === epoch ? session.dropConnection() : undefined),
  });
  const [result] = results;
  if (session.epoch === epoch) requireDone(result);
  if (result?.status === 'done' && /^started\s+finished\s*$/.test(result.output?.stdout ?? ''))
    return ok('a command outlived its connection, and its output was read after a new login');
  return failed(
    `a command did not outlive its connection: ${result?.status === 'failed' ? result.reason : 'its output is incomplete'}`,
    "The host ends a login's processes. Log in as root or with sudo, or check KillUserProcesses in logind.conf.",
  );
}

function requireDone(result: OperationResult | undefined): void {
  if (result?.status === 'done') return;
  throw new HostError(
    result?.status === 'failed' ? result.reason : 'The host did not carry out an operation.',
  );
}

async function cleanUp(reader: Session, folder: string): Promise<Finding> {
  const finding = await findingOf('clean-up', () => removeFolder(reader, folder));
  return finding.status === 'ok' ? finding : { ...finding, advice: `Remove ${folder}.` };
}

/** Closing a session waits for no answer, so its shell may still be writing into the folder at first. */
async function removeFolder(reader: Session, folder: string): Promise<Result> {
  const { name, paths } = reader.platform;
  const { shell, remove } = PLATFORM_CHECKS[name];
  const command = { command: `${remove} ${paths.basename(folder)}`, shell, cwd: paths.dirname(folder) };
  for (let tries = 0; tries < REMOVAL_TRIES; tries++) {
    await sleep(100);
    await reader.test([[command]], REQUEST_MS);
    if (!(await readerFor(reader)().exists(folder))) return ok('nothing was left');
  }
  return failed('the temporary folder is still there');
}
