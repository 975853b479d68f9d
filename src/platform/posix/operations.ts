import { randomBytes } from 'node:crypto';
import { posix as paths } from 'node:path';
import { LIMITS } from '../../source/limits.js';
import type { Content } from '../content.js';
import type {
  Attributes,
  CommandOutput,
  FileOperation,
  Operation,
  OperationResult,
  RunCommand,
  WriteFile,
} from '../operation.js';
import { launchOf, seconds, type ShellLogin } from './command-script.js';
import { printBytes, quote, quoteAll } from './quote.js';
import type { Part } from './reply-reader.js';

/** Up to here content rides in the request. Above, waiting for the host to ask costs less than parsing it. */
const INLINE_BYTES = 96 * 1024;
const STALE = '75';

export interface OperationScript {
  readonly text: string;
  readonly upload?: Content;
  readonly journal?: string;
}

interface Setting {
  /** Unique in the job. */
  readonly id: string;
  readonly limitMs: number | undefined;
  readonly login: ShellLogin;
}

export async function scriptOf(operation: Operation, setting: Setting): Promise<OperationScript> {
  if (operation.kind === 'run') return runScript(operation, setting);
  if (operation.kind === 'write') return writeScript(operation, setting);
  return { text: `tssh_do ${quoteAll(fileCall(operation))}` };
}

function fileCall(operation: Exclude<FileOperation, WriteFile>): string[] {
  const place = placeOf(operation.path);
  switch (operation.kind) {
    case 'make-directory':
      return ['tssh_make_directory', ...place, modeOf(operation), ownerOf(operation)];
    case 'set-attributes':
      return ['tssh_set_attributes', ...place, modeOf(operation), ownerOf(operation)];
    case 'symlink':
      return ['tssh_symlink', ...place, temporaryName(), operation.target, ownerOf(operation)];
    case 'rename':
      return ['tssh_rename', ...place, operation.to];
    case 'remove':
      return ['tssh_remove', ...place];
  }
}

async function writeScript(write: WriteFile, { limitMs, login }: Setting): Promise<OperationScript> {
  const { content, checkCommand, basedOn } = write;
  const copy = content.hostPath === undefined ? undefined : `tssh_copy ${quote(content.hostPath)}`;
  const streamed = !copy && content.size > INLINE_BYTES;
  const body = streamed ? `tssh_receive ${content.size}` : (copy ?? printBytes(await content.bytes()));
  const call = quoteAll([
    ...placeOf(write.path),
    temporaryName(),
    String(content.size),
    await content.sha256(),
    modeOf(write),
    ownerOf(write),
    write.inPlace ? '1' : '',
    basedOn === null ? 'none' : (basedOn ?? ''),
  ]);
  const check =
    checkCommand === undefined
      ? quote('')
      : launchOf({ command: `${checkCommand.trim()} "$TSSH_FILE"` }, login).script;
  return {
    text: `tssh_body() { ${body}; }\ntssh_do tssh_write ${call} ${check} ${seconds(limitMs)}`,
    ...(streamed && { upload: content }),
  };
}

function runScript(run: RunCommand, { id, limitMs, login }: Setting): OperationScript {
  const { launcher, script } = launchOf(run, login);
  const { succeedsWith = [0] } = run;
  const call = quoteAll([
    id,
    seconds(limitMs),
    run.uninterruptible ? '' : '1',
    succeedsWith === 'any' ? 'any' : succeedsWith.join(' '),
    // One byte more than is kept shows that there was more.
    String(LIMITS.commandOutputBytes + 1),
  ]);
  return { text: `tssh_do tssh_run ${call} ${script} ${quoteAll(launcher)}`, journal: id };
}

const placeOf = (path: string): string[] => [paths.dirname(path), paths.basename(path) || '.'];

// Hidden, and with an ending that no `conf.d/*.conf` picks up.
const temporaryName = (): string => `.tssh-${randomBytes(8).toString('hex')}`;

// With fewer than five digits, GNU chmod keeps a directory's setgid bit.
const modeOf = ({ mode }: Attributes): string => mode?.toString(8).padStart(5, '0') ?? '';

const ownerOf = ({ uid, gid }: Attributes): string => `${uid ?? ''}${gid === undefined ? '' : `:${gid}`}`;

export function resultOf(operation: Operation, { word, fields }: Part, limitMs?: number): OperationResult {
  const [status, late, stdout, stderr] = fields;
  if (operation.kind !== 'run' || !status || !late || !stdout || !stderr) {
    if (word === '0') return { status: 'done' };
    if (word === STALE && operation.kind === 'write') return { status: 'stale' };
    const said = endOf(Buffer.concat(fields)).trim();
    // The host's tools name the descriptor that they were given, which would mean nothing to the operator.
    const reason = operation.kind === 'run' ? said : said.replaceAll('/proc/self/fd/4', () => operation.path);
    return { status: 'failed', reason: reason || `exit ${word}` };
  }
  const exitCode = /^\d+$/.test(status.toString()) ? Number(status.toString()) : null;
  const output: CommandOutput = { exitCode, stdout: endOf(stdout), stderr: endOf(stderr) };
  if (word === '0') return { status: 'done', output };
  return { status: 'failed', reason: whyFailed(exitCode, late.length > 0, limitMs), output };
}

function whyFailed(exitCode: number | null, late: boolean, limitMs: number | undefined): string {
  if (late) {
    const fate = exitCode === null ? 'is left to finish on the host' : 'was ended';
    return `timed out after ${Math.round((limitMs ?? 0) / 100) / 10} s, and ${fate}`;
  }
  return exitCode === null ? 'was killed on the host, outcome unknown' : `exit ${exitCode}`;
}

function endOf(output: Buffer): string {
  const most = LIMITS.commandOutputBytes;
  if (output.length <= most) return output.toString();
  return `[cut: only the last ${most / 1024} KB are kept]\n${output.subarray(-most).toString()}`;
}
