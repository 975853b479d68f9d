import { posix as paths } from 'node:path';
import { isInline, stagedPath, type Operation, type WriteFile } from '../../api/operation.js';
import { temporaryName, type OperationScript, type Exchange } from '../../shell/exchange.js';
import { contextsOf } from '../../session/request.js';
import { modeOf, ownerOf, safeguardsOf, scriptOf } from '../operations.js';
import { printBytes, quoteAll } from '../quote.js';

/** The size of a group. Fewer files are cheaper to write one by one, and more might not fit in an argument list. */
const [FEWEST, MOST] = [3, 200];

const isPlainWrite = (operation: Operation | undefined): operation is WriteFile =>
  operation?.kind === 'write' &&
  !operation.inPlace &&
  !operation.basedOn &&
  !operation.staging?.isLast &&
  isInline(operation);

const kindOf = (write: WriteFile): string[] => [
  paths.dirname(stagedPath(write)),
  modeOf(write),
  ownerOf(write),
];

/** The consecutive writes from index `first` on that have the same directory, mode and owner. */
function groupAt(operations: readonly Operation[], first: number): WriteFile[] {
  const group: WriteFile[] = [];
  let kind: string | undefined;
  for (let write = operations[first]; isPlainWrite(write); write = operations[first + group.length]) {
    const own = kindOf(write).join('\0');
    if (group.length === MOST || own !== (kind ??= own)) break;
    group.push(write);
  }
  return group;
}

/**
 * Builds the scripts for all of a request's operations. Groups of writes first try the fast path of
 * new-files.sh.
 */
export function scriptsOf(exchange: Exchange): Promise<OperationScript[]> {
  const { operations } = exchange.request;
  const { firstId, begun = 0 } = exchange.attempt;
  // Do not group under a revert timer, which must record each file in turn, or after a reconnect, when some of
  // the files may exist already.
  const mayGroup = !contextsOf(exchange.request).some(({ revertTimer }) => revertTimer) && begun < firstId;
  const scripts: Promise<OperationScript>[] = [];
  let next = 0;
  for (const [index, operation] of operations.entries()) {
    if (index < next) continue;
    const group = mayGroup ? groupAt(operations, index) : [];
    if (group.length >= FEWEST) next = index + group.length;
    scripts.push(index < next ? groupScript(group, index, exchange) : scriptOf(operation, index, exchange));
  }
  return Promise.all(scripts);
}

async function groupScript(
  group: readonly WriteFile[],
  first: number,
  exchange: Exchange,
): Promise<OperationScript> {
  const files = await Promise.all(
    group.map(async (write, offset) => {
      const body = `tssh_body_${offset + 1}`;
      return {
        definition: `${body}() { ${printBytes(await write.content.bytes())}; }`,
        safeguards: await safeguardsOf(write, first + offset, exchange),
        alone: (await scriptOf(write, first + offset, exchange, body)).text,
      };
    }),
  );
  const [directory = '', ...attributes] = group.slice(0, 1).flatMap(kindOf);
  const names = group.map(({ path }) => paths.basename(path));
  const id = String(exchange.attempt.firstId + first);
  const lines = [
    ...files.map(({ definition }) => definition),
    // If the undo log cannot be written, the files are written one by one, and each says that it has no entry.
    `tssh_before() {\n${files.flatMap(({ safeguards }) => [...safeguards, '[ -z "${t_log_is_cut-}" ]']).join(' &&\n')}\n}`,
    `if tssh_add_files ${quoteAll([id, directory, temporaryName(), ...attributes, ...names])}; then`,
    `tssh_all_done ${group.length}`,
    'else',
    ...files.map(({ alone }) => alone),
    'fi',
  ];
  return { text: lines.join('\n') };
}
