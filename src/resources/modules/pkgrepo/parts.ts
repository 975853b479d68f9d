import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { requireAble } from '../pkg/arguments.js';
import {
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Change,
  type Changes,
  type Outcome,
  type Verdict,
} from '../../api/verdict.js';

/** A verdict for each file or keyring that a repository needs, in the order in which they are changed. */
export type Parts = readonly (readonly [place: string, verdict: Verdict])[];

interface Messages {
  readonly because: string;
  readonly todo: string;
  readonly done: string;
}

const changesIn = (parts: Parts): [string, Change][] =>
  parts.flatMap(([place, verdict]): [string, Change][] =>
    verdict.kind === 'change' ? [[place, verdict]] : [],
  );

function changesOf(moves: readonly [string, Change][]): Changes {
  const diff = moves.flatMap(([, { changes }]) => (typeof changes.diff === 'string' ? [changes.diff] : []));
  const byPlace = moves.map(
    ([place, { changes }]) => [place, changes.contents ?? Object.values(changes)[0] ?? null] as const,
  );
  return { ...Object.fromEntries(byPlace), ...(diff.length > 0 && { diff: diff.join('\n') }) };
}

/** Combines the parts into one verdict. After a change, `refresh` is run to prove that the repository works. */
export async function allParts(
  host: Host,
  read: (host: Host) => Promise<Parts>,
  messages: Messages,
  refresh?: RunCommand,
): Promise<Verdict> {
  const parts = await read(host);
  const refusal = parts.find(([, { kind }]) => kind === 'cannot');
  if (refusal) return refusal[1];
  const moves = changesIn(parts);
  if (moves.length === 0) return right(messages.because);
  requireAble(host);
  const [{ todo, done }, changes] = [messages, changesOf(moves)];
  return change({
    todo,
    done,
    changes,
    operations: moves.flatMap(([, { operations }]) => operations),
    later: refresh && [refresh],
    async after(now, results) {
      const left = new Set(changesIn(await read(now)).map(([place]) => place));
      const trouble =
        failureOf(results) ?? (left.size > 0 ? `${[...left].join(', ')} is still not right` : undefined);
      if (trouble !== undefined)
        return failed(
          `Could not ${todo}: ${trouble}`,
          changesOf(moves.filter(([place]) => !left.has(place))),
        );
      if (!refresh) return succeeded(done, changes);
      const judge = (problem: string | undefined): Outcome =>
        problem === undefined
          ? succeeded(done, changes)
          : failed(`${done}, but refreshing the package lists failed: ${problem}`, changes);
      return change({
        todo: 'refresh the package lists',
        done,
        changes,
        operations: [refresh],
        after: (_, ended) => Promise.resolve(judge(failureOf(ended))),
      });
    },
  });
}
