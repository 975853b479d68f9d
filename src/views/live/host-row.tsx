import type { ReactElement } from 'react';
import { statusMark, statusTone, statusWord, tallyLine } from '../status.js';
import { stepTitle } from '../step-title.js';
import { clip, pad } from '../text/columns.js';
import { dim, toned, type Line, type Span } from '../text/line.js';
import { firstLine } from '../text/quoted.js';
import { duration } from '../text/units.js';
import type { Cells } from './layout.js';
import type { HostProgress } from './progress.js';
import { Spans } from './spans.js';

interface Props {
  readonly host: HostProgress;
  readonly cells: Cells;
  readonly dryRun: boolean;
  readonly spinner: string;
}

const STATUS_COLUMNS = 'would change'.length;

export function HostRow({ host, cells, dryRun, spinner }: Props): ReactElement {
  const [mark, word] = state(host, dryRun, spinner);
  const count = host.total === undefined ? '' : `${host.done}/${host.total}`;
  const line: Line = [
    mark,
    ` ${pad(clip(host.name, cells.name), cells.name)}  `,
    toned(word.tone, word.text.padEnd(STATUS_COLUMNS)),
    ...bar(host, cells.bar),
    dim(` ${count.padStart(cells.count)}  `),
    ...activity(host, dryRun),
  ];
  return <Spans line={line} />;
}

function state(host: HostProgress, dryRun: boolean, spinner: string): [mark: Span, word: Span] {
  if (host.outcome) return [statusMark(host.outcome.status), statusWord(host.outcome.status, dryRun)];
  if (!host.started) return [dim('·'), dim('waiting')];
  if (host.firstFailure) return [toned('red', spinner), toned('red', 'failing')];
  return [toned('cyan', spinner), toned('cyan', host.total === undefined ? 'connecting' : 'running')];
}

function bar({ done, total, outcome, firstFailure }: HostProgress, columns: number): Line {
  if (columns === 0) return [];
  const filled = total === undefined ? 0 : Math.floor(columns * (total === 0 ? 1 : done / total));
  const runningTone = firstFailure ? 'red' : 'cyan';
  const tone = outcome ? statusTone(outcome.status) : runningTone;
  return [' ', toned(tone, '━'.repeat(filled)), dim('┄'.repeat(columns - filled))];
}

function activity({ outcome, current, firstFailure, steps }: HostProgress, dryRun: boolean): Line {
  if (!outcome) return current ? stepTitle(current) : [];
  if (outcome.error) return [firstLine(outcome.error.message)];
  if (firstFailure) return [firstFailure.id, dim(`: ${firstLine(firstFailure.comment)}`)];
  const counts = tallyLine(steps, dryRun);
  return counts.length > 0 ? [...counts, dim(` · ${duration(outcome.ms)}`)] : [];
}
