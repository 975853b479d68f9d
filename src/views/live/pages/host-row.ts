import { activityLine } from '../../activity.js';
import { statusMark, statusTone, statusWord } from '../../status.js';
import { orphanCount } from '../../run/orphans.js';
import { clipId } from '../../step-title.js';
import { clip, pad } from '../../text/columns.js';
import { dim, toned, type Line, type Span } from '../../text/line.js';
import { firstLine, linesOf } from '../../text/quoted.js';
import { count, duration } from '../../text/units.js';
import { bar, spinner } from '../gauges.js';
import type { Row } from '../picture.js';
import type { HostProgress, Progress, StepProgress } from '../progress.js';
import { latestLine } from '../transcript.js';

/** The widths of a row's cells, in columns. With a `bar` of 0 no progress bar is drawn. */
export interface Cells {
  readonly name: number;
  readonly bar: number;
  readonly count: number;
  /** The width that remains for the running step and its output. */
  readonly rest: number;
}

/** A step's time is shown once it has run for this long. */
const SLOW_STEP_MS = 3000;

export function hostRow(host: HostProgress, progress: Progress, cells: Cells): Row {
  const { name, done, total, outcome, firstFailure, current } = host;
  const runningTone = firstFailure ? 'red' : 'cyan';
  const tone = outcome ? statusTone(outcome.status) : runningTone;
  const share = total === undefined ? 0 : total === 0 ? 1 : done / total;
  const stepMs = current && !current.result ? progress.now() - current.startedAt : 0;
  const ms = outcome?.ms ?? (stepMs >= SLOW_STEP_MS ? stepMs : 0);
  return {
    line: [
      hostMark(host, progress),
      ` ${pad(clip(name, cells.name), cells.name)} `,
      ...(cells.bar > 0 ? [' ', ...bar(share, cells.bar, tone)] : []),
      dim(` ${(total === undefined ? '' : `${done}/${total}`).padStart(cells.count)}  `),
      ...hostStatusLine(host, progress.dryRun, cells.rest),
    ],
    aside: ms > 0 && cells.bar > 0 ? [dim(duration(ms))] : [],
  };
}

export function hostMark({ outcome, startedAt, firstFailure }: HostProgress, progress: Progress): Span {
  if (outcome) return statusMark(outcome.status);
  return startedAt === undefined ? dim('·') : spinner(firstFailure ? 'red' : 'cyan', progress.frame);
}

/** Says what the host is doing, or how it ended. */
export function hostStatusLine(host: HostProgress, dryRun: boolean, columns = Infinity): Line {
  const { outcome, current, activity, firstFailure } = host;
  if (outcome)
    return [
      statusWord(outcome.status, dryRun),
      ...ending(host),
      ...orphanCount(outcome.orphans),
      ...noticeCount(host),
    ];
  if (host.startedAt === undefined) return [dim('queued')];
  const failing = firstFailure ? [toned('red', 'failing'), dim(' · ')] : [];
  if (activity) return [...failing, ...activityLine(activity)];
  if (!current) return [dim(host.total === undefined ? 'connecting' : 'checking')];
  return [...failing, ...runningStepLine(current, columns)];
}

/** The running step's id and its latest line of output. The id is shortened if both do not fit. */
function runningStepLine({ label, output, result }: StepProgress, columns: number): Line {
  const latest = output && !result ? latestLine(output) : '';
  if (latest === '') return [label.id, dim(`  ${label.function}`)];
  const room = Math.max(Math.floor(columns * 0.4), columns - latest.length - 3);
  return [clipId(label.id, Math.max(room, 8)), toned('cyan', ' › '), dim(latest)];
}

function ending({ outcome, firstFailure, steps }: HostProgress): Line {
  if (outcome?.error) return [dim(' · '), firstLine(outcome.error.message)];
  // Show the comment's last line, which is usually the command's own error message.
  if (firstFailure)
    return [dim(' · '), firstFailure.id, dim(`: ${linesOf(firstFailure.comment).at(-1) ?? ''}`)];
  const results = [...steps.values()].flatMap(({ result }) => result ?? []);
  const ids = results.filter(({ status }) => status === 'changed').map(({ id }) => id);
  if (ids.length === 0) return [];
  return [dim(` · ${count(ids.length, 'step')}: ${[...new Set(ids)].slice(0, 20).join(', ')}`)];
}

const noticeCount = ({ notices }: HostProgress): Line =>
  notices.length > 0 ? [dim(' · '), toned('magenta', count(notices.length, 'note'))] : [];
