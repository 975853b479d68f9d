import { posix as paths } from 'node:path';
import { LIMITS } from '../../../input/limits.js';
import { ancestorsOf } from '../../api/ancestors.js';
import { isInline, oldHashOf, stagedPath, type Operation, type WriteFile } from '../../api/operation.js';
import { contextAt, temporaryName, type OperationScript, type Exchange } from '../../shell/exchange.js';
import { backupsOf, groupBackupFolder, undoRecord } from '../../shell/undo-log.js';
import { contextsOf } from '../../session/request.js';
import { modeOf, ownerOf, scriptOf } from '../operations.js';
import { printBytes, quote, quoteAll } from '../quote.js';
import { recordCalls } from '../state-folder/safeguards.js';
import { isOddName } from './file-probes.js';

/** Fewer files are cheaper to write one by one. */
const FEWEST = 3;
/** The host's lists of files grow slow beyond this many, and their paths must fit in an argument list. */
const [MOST, MOST_PATH_LENGTH] = [100, 20_000];

const isPlainWrite = (operation: Operation | undefined): operation is WriteFile =>
  operation?.kind === 'write' &&
  !operation.inPlace &&
  (!operation.basedOn || oldHashOf(operation) !== undefined) &&
  !operation.staging?.isLast &&
  !isOddName(operation.path) &&
  isInline(operation);

/**
 * The consecutive writes from index `first` on that have the same owner. Another user's files tend to lie in that
 * user's directories, where the host refuses a group.
 */
function groupAt({ request: { operations }, login }: Exchange, first: number): WriteFile[] {
  const group: WriteFile[] = [];
  const userOf = ({ uid = login.identity.uid }: WriteFile): number => uid;
  let length = 0;
  for (let write = operations[first]; isPlainWrite(write); write = operations[first + group.length]) {
    length += write.path.length;
    if (group.length === MOST || length > MOST_PATH_LENGTH || userOf(write) !== userOf(group[0] ?? write))
      break;
    group.push(write);
  }
  return group;
}

const directoryOf = (write: WriteFile): string => paths.dirname(stagedPath(write));

/** Removes what killed processes have left in the directories of these writes. */
const discardCall = (writes: readonly WriteFile[]): string =>
  `tssh_discard_temporaries_in ${quoteAll([...new Set(writes.map(directoryOf))])}`;

/** Builds the scripts for all of a request's operations. Groups of writes first try the fast path of write-group.sh. */
export function scriptsOf(exchange: Exchange): Promise<OperationScript[]> {
  const { operations } = exchange.request;
  const { firstId, begun = 0 } = exchange.attempt;
  // Do not group under a revert timer, which must record each file in turn, or after a reconnect, when some of
  // the files may be written already.
  const mayGroup = !contextsOf(exchange.request).some(({ revertTimer }) => revertTimer) && begun < firstId;
  const scripts: Promise<OperationScript>[] = [];
  // A lost shell's temporary files must go now. They would get into a new tree, or fail the check after a step.
  if (operations[begun - firstId]?.kind === 'write') {
    const writes = operations.slice(begun - firstId).filter((operation) => operation.kind === 'write');
    scripts.push(Promise.resolve({ text: discardCall(writes) }));
  }
  let next = 0;
  for (const [index, operation] of operations.entries()) {
    if (index < next) continue;
    const group = mayGroup ? groupAt(exchange, index) : [];
    if (group.length >= FEWEST) next = index + group.length;
    scripts.push(index < next ? groupScript(group, index, exchange) : scriptOf(operation, index, exchange));
  }
  return Promise.all(scripts);
}

/** The deepest directory that holds all of these, and every directory from there down to them. */
function treeOf(directories: readonly string[]): { base: string; all: string[] } {
  const chains = directories.map((directory) => new Set([directory, ...ancestorsOf(directory, paths)]));
  const all = [...new Set(chains.flatMap((chain) => [...chain]))];
  const shared = all.filter((directory) => chains.every((chain) => chain.has(directory)));
  const base = shared.reduce((deepest, each) => (each.length > deepest.length ? each : deepest), '/');
  return { base, all: all.filter((directory) => directory.length >= base.length) };
}

/** Splits the files wherever the directory changes. */
function slicesOf<File extends { readonly directory: string }>(
  files: readonly File[],
): { directory: string; files: File[] }[] {
  const slices: { directory: string; files: File[] }[] = [];
  for (const file of files) {
    if (slices.at(-1)?.directory !== file.directory) slices.push({ directory: file.directory, files: [] });
    slices.at(-1)?.files.push(file);
  }
  return slices;
}

/** Defines a shell function that makes the calls, until one fails. */
const functionOf = (name: string, calls: readonly string[]): string =>
  `${name}() {\n${calls.join(' &&\n') || ':'}\n}`;

/** The script for one group. The head of write-group.sh describes the functions that it defines. */
async function groupScript(
  group: readonly WriteFile[],
  first: number,
  exchange: Exchange,
): Promise<OperationScript> {
  const { firstId, tag } = exchange.attempt;
  const directories = group.map(directoryOf);
  const distinct = [...new Set(directories)];
  const { base, all } = treeOf(distinct);
  const fromBase = (path: string): string => (path === base ? '.' : `./${paths.relative(base, path)}`);
  const backupFolder = groupBackupFolder(firstId + first, tag);

  const files = await Promise.all(
    group.map(async (write, offset) => {
      const [index, number] = [first + offset, offset + 1];
      const { context, isFirst } = contextAt(exchange.request, index);
      const [backup] = context ? await backupsOf(write, { id: firstId + index, tag }, context) : [];
      const [directory, name] = [fromBase(directories[offset] ?? base), paths.basename(write.path)];
      const oldHash = oldHashOf(write);
      const place = oldHash && paths.join(backupFolder, directory, name);
      const words = [
        ...[String(number), directory, name, modeOf(write), ownerOf(write)],
        ...(oldHash ? [oldHash, await write.content.sha256()] : ['', '']),
        ...(backup ? [backup.copy, undoRecord(backup.copy, { ...backup.expected, place })] : ['']),
      ];
      const alone = await scriptOf(write, index, exchange, `tssh_body_${number}`);
      return {
        body: `tssh_body_${number}() { ${printBytes(await write.content.bytes())}; }`,
        records: context && isFirst ? recordCalls(context) : [],
        directory,
        call: `"$1" ${quoteAll(words)}`,
        fallback: `[ $t_done -ge ${number} ] || {\n${alone.text}\n}`,
      };
    }),
  );
  const slices = slicesOf(files);
  const words = [String(firstId + first), base, temporaryName(), backupFolder, String(LIMITS.hostFileBytes)];
  const lines = [
    ...files.map(({ body }) => body),
    ...slices.flatMap((slice, index) => [
      functionOf(
        `tssh_slice_${index}`,
        slice.files.map(({ call }) => call),
      ),
      functionOf(
        `tssh_records_${index}`,
        slice.files.flatMap(({ records }) => records),
      ),
    ]),
    functionOf(
      'tssh_slices',
      slices.map(({ directory }, index) => `"$1" ${index} ${quote(directory)}`),
    ),
    `tssh_write_group ${quoteAll([...words, distinct.map(fromBase).join('\n'), ...all.map(fromBase)])} ||`,
    discardCall(group),
    ...files.map(({ fallback }) => fallback),
  ];
  return { text: lines.join('\n') };
}
