import type { StepResult } from '../../../engine/events/events.js';
import { operationLines, stepWord, STREAMS, valueLines } from '../../run/step-lines.js';
import { bold, dim, paragraphs, toned, type Line } from '../../text/line.js';
import { GUTTER, linesOf, quotedDiff } from '../../text/quoted.js';
import { duration, size } from '../../text/units.js';
import { wrapLine, wrapWords } from '../../text/wrap.js';
import type { HostProgress, Progress, StepProgress } from '../progress.js';
import { terminalLines, type Transcript } from '../transcript.js';
import type { Item, Page } from './page.js';
import { lineItems } from './text.js';

/** The page of one step: its live output while it runs, and then its result and diff. */
export function stepPage(host: HostProgress, step: StepProgress, progress: Progress): Page {
  let cached: { from: unknown[]; items: Item[] } | undefined;
  return {
    of: 'line',
    content({ columns }) {
      const { label, result, output } = step;
      const from = [columns, result, output?.text];
      if (!cached?.from.every((part, i) => part === from[i])) {
        cached = {
          from,
          items: lineItems(stepText(step, columns).flatMap((line) => wrapLine(line, columns))),
        };
      }
      const state = result ? stepWord(result, progress.dryRun) : toned('cyan', 'running');
      const ms = result?.ms ?? progress.now() - step.startedAt;
      return {
        title: {
          line: [host.name, dim(' › '), bold(label.id), dim(`  ${label.function}`)],
          aside: [state, dim(` · ${duration(ms)}`)],
        },
        items: cached.items,
        growing: !result,
      };
    },
  };
}

function stepText({ label, result, output }: StepProgress, columns: number): Line[] {
  const name = label.name === label.id ? [] : linesOf(label.name).map((line) => [dim(line)]);
  if (!result) return paragraphs([name, output ? transcriptLines(output) : [[dim('No output yet.')]]]);
  const { diff } = result.changes;
  const streams = streamLines(result);
  // Prefer the transcript, which interleaves stdout and stderr. If it was cut, the result may have more output.
  const printed = output && (output.cut === 0 || streams.length === 0) ? transcriptLines(output) : streams;
  const [reason = '', ...more] = linesOf(result.comment);
  const rest = printed.length > 0 && repeatsOutput(more, result) ? [] : more;
  return paragraphs([
    name,
    [reason, ...rest].flatMap((line) => wrapWords(line, columns)).map((line) => [line]),
    valueLines(result),
    typeof diff === 'string' && diff !== '' ? quotedDiff(diff) : [],
    (result.operations ?? []).flatMap(operationLines),
    printed,
  ]);
}

function repeatsOutput(lines: readonly string[], { changes }: StepResult): boolean {
  const texts = STREAMS.map((stream) => changes[stream]).filter((text) => typeof text === 'string');
  return lines.every((line) => texts.some((text) => text.includes(line)));
}

const outputLines = (text: string): Line[] =>
  text === '' ? [] : terminalLines(text).map((line) => [GUTTER, line]);

function transcriptLines({ text, cut }: Transcript): Line[] {
  const notice = cut > 0 ? [[toned('yellow', `… ${size(cut)} of earlier output was cut`)]] : [];
  return [...notice, ...outputLines(text)];
}

function streamLines({ changes }: StepResult): Line[] {
  return STREAMS.flatMap((stream) => {
    const text = changes[stream];
    return typeof text === 'string' && text.trim() !== '' ? [[dim(`${stream}:`)], ...outputLines(text)] : [];
  });
}
