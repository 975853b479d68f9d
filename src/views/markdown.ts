// Markdown for a pull request. All text from users and hosts stands in code, where it can't become markup or a mention.
import type { Report } from '../engine/events/report.js';
import { groupsOf, hostTotals } from './host-groups.js';
import { hostSections, type SummaryOptions } from './run/summary.js';
import { statusWord } from './status.js';
import { BLANK, paint, paragraphs, spanOf, type Line } from './text/line.js';
import { GUTTER, quoted } from './text/quoted.js';

/** More backticks in a row than any of the texts has, so that none can end the code that it stands in. */
function ticksAround(texts: readonly string[], least: number): string {
  const runs = texts.flatMap((text) => text.match(/`+/g) ?? []);
  return '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), least));
}

function codeSpan(text: string): string {
  const ticks = ticksAround([text], 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : ticks + text + ticks;
}

/** A forge colours a line of a `diff` block by its first character, so that column is tssh's own. */
function signOf(line: Line): string {
  const gutter = line.indexOf(GUTTER);
  const { tone } = spanOf(line[gutter + 1] ?? '');
  return gutter < 0 ? ' ' : tone === 'green' ? '+' : tone === 'red' ? '-' : ' ';
}

export function codeBlock(lines: readonly Line[]): Line[] {
  if (lines.length === 0) return [];
  const texts = lines.map((line) => `${signOf(line)} ${paint(line, false)}`.trimEnd());
  const fence = ticksAround(texts, 3);
  return [[`${fence}diff`], ...texts.map((text) => [text]), [fence]];
}

const plain = (line: Line): string => paint(line, false);

/** The summary of a run, with a section for each group of equal hosts. The worst status comes first. */
export function markdownLines(report: Report, options: SummaryOptions, about: readonly Line[] = []): Line[] {
  const { dryRun, hosts, error } = report;
  const groups = groupsOf(hostSections(report, options), dryRun).toReversed();
  if (options.quiet && groups.length === 0) return [];
  const sections = groups.map(({ section, names }): Line[] => {
    const note = section.note.length > 0 ? ` · ${plain(section.note)}` : '';
    const body = codeBlock([
      ...(section.abridge?.(names) ?? section.body),
      ...quoted(section.error?.message ?? ''),
    ]);
    const heading = `#### ${codeSpan(plain([names]))} ${statusWord(section.status, dryRun).text}${note}`;
    return body.length > 0 ? [[heading], BLANK, ...body] : [[heading]];
  });
  const title = `### ${dryRun ? 'Plan for' : 'Applied to'} ${plain(hostTotals(Object.values(hosts), dryRun))}`;
  return paragraphs([[[title]], codeBlock(about), ...sections, codeBlock(quoted(error?.message ?? ''))]);
}
