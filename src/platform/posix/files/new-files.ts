import { posix as paths } from 'node:path';
import { isInline, type Operation, type WriteFile } from '../../api/operation.js';
import { temporaryName, type OperationScript, type Sending } from '../../shell/exchange.js';
import { contextsOf } from '../../session/request.js';
import { modeOf, ownerOf, safeguardsOf, scriptOf } from '../operations.js';
import { printBytes, quoteAll } from '../quote.js';

/** Fewer files take fewer forks one by one, and more might not fit a program's arguments. */
const [FEWEST, MOST] = [3, 200];

const isPlainWrite = (operation: Operation | undefined): operation is WriteFile =>
  operation?.kind === 'write' && !operation.inPlace && !operation.basedOn && isInline(operation);

const kindOf = (write: WriteFile): string[] => [paths.dirname(write.path), modeOf(write), ownerOf(write)];

/** The writes from `first` on that have one directory, mode and owner. */
function rowAt(operations: readonly Operation[], first: number): WriteFile[] {
  const row: WriteFile[] = [];
  let kind: string | undefined;
  for (let write = operations[first]; isPlainWrite(write); write = operations[first + row.length]) {
    const own = kindOf(write).join('\0');
    if (row.length === MOST || own !== (kind ??= own)) break;
    row.push(write);
  }
  return row;
}

/** The scripts for all of a request's operations. Rows of new files are tried together: see new-files.sh. */
export function scriptsOf(sending: Sending): Promise<OperationScript[]> {
  const { operations } = sending.request;
  const { firstId, begun = 0 } = sending.attempt;
  // A sentinel has to learn of each file in turn, and a lost shell may have made any of them.
  const mayJoin = !contextsOf(sending.request).some(({ revertTimer }) => revertTimer) && begun < firstId;
  const scripts: Promise<OperationScript>[] = [];
  let next = 0;
  for (const [index, operation] of operations.entries()) {
    if (index < next) continue;
    const row = mayJoin ? rowAt(operations, index) : [];
    if (row.length >= FEWEST) next = index + row.length;
    scripts.push(index < next ? rowScript(row, index, sending) : scriptOf(operation, index, sending));
  }
  return Promise.all(scripts);
}

async function rowScript(
  row: readonly WriteFile[],
  first: number,
  sending: Sending,
): Promise<OperationScript> {
  const files = await Promise.all(
    row.map(async (write, offset) => {
      const body = `tssh_body_${offset + 1}`;
      return {
        definition: `${body}() { ${printBytes(await write.content.bytes())}; }`,
        safeguards: await safeguardsOf(write, first + offset, sending),
        alone: (await scriptOf(write, first + offset, sending, body)).text,
      };
    }),
  );
  const [directory = '', ...attributes] = row.slice(0, 1).flatMap(kindOf);
  const names = row.map(({ path }) => paths.basename(path));
  const id = String(sending.attempt.firstId + first);
  const lines = [
    ...files.map(({ definition }) => definition),
    `tssh_before() {\n${files.flatMap(({ safeguards }) => safeguards).join(' &&\n') || ':'}\n}`,
    `if tssh_add_files ${quoteAll([id, directory, temporaryName(), ...attributes, ...names])}; then`,
    `tssh_all_done ${row.length}`,
    'else',
    ...files.map(({ alone }) => alone),
    'fi',
  ];
  return { text: lines.join('\n') };
}
