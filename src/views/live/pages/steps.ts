import { activityLine } from '../../activity.js';
import { stepWord } from '../../run/step-lines.js';
import { statusMark, statusWord } from '../../status.js';
import { orphanLines } from '../../run/orphans.js';
import { clipId } from '../../step-title.js';
import { pad, widest } from '../../text/columns.js';
import { bold, dim, toned, type Line, type Span } from '../../text/line.js';
import { linesOf } from '../../text/quoted.js';
import { duration } from '../../text/units.js';
import { wrapWords } from '../../text/wrap.js';
import { spinner } from '../gauges.js';
import type { HostProgress, Progress, StepProgress } from '../progress.js';
import { latestLine } from '../transcript.js';
import { hostMark } from './host-row.js';
import type { Page } from './page.js';
import { stepPage } from './step.js';
import { textOf } from './text.js';

/** The width from which the page has a column for each step's function. */
const FUNCTIONS_FROM_COLUMNS = 100;

/** The page of one host: its error and notices, and a row for each step that has started. */
export function stepsPage(host: HostProgress, progress: Progress): Page {
  return {
    of: 'step',
    content({ columns }) {
      const steps = [...host.steps];
      const labels = steps.map(([, { label }]) => label);
      const idColumns = Math.min(widest(labels.map(({ id }) => id)), Math.floor(columns * 0.4));
      const functionColumns = widest(labels.map((label) => label.function));
      const first = (status: string): number | undefined =>
        steps.find(([, { result }]) => result?.status === status)?.[0];
      const focus = first('failed') ?? (host.outcome ? first('changed') : steps.at(-1)?.[0]);
      return {
        title: { line: hostTitle(host, progress) },
        intro: remarks(host, columns),
        focus: focus?.toString(),
        items: steps.map(([index, step]) => ({
          key: String(index),
          failed: step.result?.status === 'failed',
          row: () => ({
            line: [
              stepMark(step, progress),
              ` ${pad(clipId(step.label.id, idColumns), idColumns)}  `,
              dim(columns < FUNCTIONS_FROM_COLUMNS ? '' : `${pad(step.label.function, functionColumns)}  `),
              ...stepState(step, progress),
            ],
            aside: [dim(duration(step.result?.ms ?? progress.now() - step.startedAt))],
          }),
          text: () => `${step.label.id} ${step.label.function} ${textOf(stepState(step, progress))}`,
          open: () => stepPage(host, step, progress),
        })),
      };
    },
  };
}

function hostTitle(host: HostProgress, progress: Progress): Line {
  const { name, outcome, activity, done, total, startedAt } = host;
  const idle = startedAt === undefined ? 'queued' : 'connecting';
  const steps = total === undefined ? [] : [dim(` · ${done} of ${total} steps`)];
  const state = outcome
    ? statusWord(outcome.status, progress.dryRun)
    : toned('cyan', total === undefined ? idle : 'running');
  return [
    hostMark(host, progress),
    ' ',
    bold(name),
    '  ',
    ...(activity ? activityLine(activity) : [state]),
    ...steps,
  ];
}

function remarks({ outcome, notices }: HostProgress, columns: number): Line[] {
  const prose = (text: string): string[] => linesOf(text).flatMap((line) => wrapWords(line, columns - 2));
  return [
    ...prose(outcome?.error?.message ?? '').map((text) => [toned('red', '│ '), text]),
    ...orphanLines(outcome?.orphans),
    ...notices.flatMap((notice) => prose(`note: ${notice}`)).map((text) => [toned('magenta', '│ '), text]),
  ];
}

const stepMark = ({ result }: StepProgress, progress: Progress): Span =>
  result ? statusMark(result.status) : spinner('cyan', progress.frame);

function stepState({ result, output }: StepProgress, { dryRun }: Progress): Line {
  const [word, text] = result
    ? [stepWord(result, dryRun), gist(result.comment)]
    : [toned('cyan', 'running'), output ? latestLine(output) : ''];
  return text === '' ? [word] : [word, dim(` · ${text}`)];
}

/** Joins a comment's first and last line. For a failure, those are the reason and the command's last output. */
function gist(comment: string): string {
  const lines = linesOf(comment);
  return [...lines.slice(0, 1), ...lines.slice(1).slice(-1)].join(': ');
}
