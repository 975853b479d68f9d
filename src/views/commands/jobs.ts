import type { Report } from '../../engine/events/report.js';
import type { HistoryEntry } from '../../jobs/history.js';
import type { SavedPlan } from '../../jobs/plans/file.js';
import type { Job, JobSummary } from '../../jobs/record.js';
import { commandLines } from '../command.js';
import { codeBlock, markdownLines } from '../markdown.js';
import { summaryLines } from '../run/summary.js';
import { tallyLine } from '../status.js';
import { pad, widest, widthOf } from '../text/columns.js';
import { bold, dim, paragraphs, spanOf, toned, type Line } from '../text/line.js';
import { fields } from '../text/value.js';

const COMMIT_DIGITS = 8;

/** The table of `tssh jobs`. It prints the oldest job first, so that the newest is nearest to the prompt. */
export function jobListLines(newestFirst: readonly HistoryEntry[], hasOlder: boolean): Line[] {
  if (newestFirst.length === 0) return [['No jobs.']];
  const headings = ['JOB', 'STARTED', 'BY', 'COMMIT', 'HOSTS', 'COMMAND'].map((text): Line => [dim(text)]);
  const rows = [headings, ...newestFirst.toReversed().map(cellsOf)];
  const textOf = (cell: Line = []): string => cell.map((part) => spanOf(part).text).join('');
  const widths = headings.map((_, column) => widest(rows.map((row) => textOf(row[column]))));
  const lines = rows.map((row): Line =>
    row.flatMap((cell, column) => {
      const gap = (widths[column] ?? 0) - widthOf(textOf(cell)) + 2;
      return column === row.length - 1 ? cell : [...cell, pad('', gap)];
    }),
  );
  return hasOlder ? [[dim('… --limit shows older jobs')], ...lines] : lines;
}

function cellsOf(entry: HistoryEntry): Line[] {
  const id = [bold(entry.job)];
  if (entry.state === 'unreadable')
    return [id, [], [], [], [toned('red', 'unreadable')], [entry.error.message]];
  const { git } = entry;
  const commit = git ? git.commit.slice(0, COMMIT_DIGITS) + (git.dirty ? '+' : '') : '-';
  return [id, [localTime(entry.started)], [entry.user], [commit], resultOf(entry), [commandOf(entry)]];
}

function resultOf({ hosts, dryRun, error }: JobSummary): Line {
  const counts = Object.fromEntries(Object.entries(hosts).map(([status, names]) => [status, names.length]));
  const tally = tallyLine(counts, dryRun);
  return [...(tally.length > 0 ? tally : ['none']), ...(error ? [toned('red', ` (${error.code})`)] : [])];
}

function commandOf({ command, kind, targets }: JobSummary): string {
  const shown = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  if (command.length > 0) return command.map(shown).join(' ');
  return `${[kind, ...targets].map(shown).join(' ')} (library)`;
}

function localTime(iso: string): string {
  const time = new Date(iso);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace(/T(.{8}).*/, ' $1');
}

/** The output of `tssh jobs show`: who ran which command, and then the run's summary. */
export function jobLines({ header, report }: Job, { diff = false, markdown = false } = {}): Line[] {
  const { job, started, user, controller, git } = header;
  const about = fields([
    ['job', [bold(job)]],
    ['command', [commandOf(header)]],
    ['started', [localTime(started)]],
    ['by', [`${user} on ${controller}`]],
    ['commit', [describeCommit(git)]],
  ]);
  if (header.kind !== 'run') return withSummary(about, report, diff, markdown);
  const lines = paragraphs([about, commandLines(report)]);
  return markdown ? codeBlock(lines) : lines;
}

/** The output of `tssh jobs show FILE`: who made the plan and with what, and then all that it showed. */
export function planLines(plan: SavedPlan, markdown = false): Line[] {
  const { created, user, controller, git, sources, report } = plan;
  const { targets, ...options } = plan.options;
  const about = fields([
    ['targets', [targets.join(' ')]],
    ...[...Object.entries(sources), ...Object.entries(options)].map(([name, value]): [string, Line] => [
      name,
      [[value].flat().map(String).join(' ')],
    ]),
    ['planned', [localTime(created)]],
    ['by', [`${user} on ${controller}`]],
    ['commit', [describeCommit(git)]],
  ]);
  return withSummary(about, report, true, markdown);
}

function withSummary(about: Line[], report: Report, diff: boolean, markdown: boolean): Line[] {
  const detail = { diff, operations: diff };
  return markdown ? markdownLines(report, detail, about) : paragraphs([about, summaryLines(report, detail)]);
}

const describeCommit = (git: JobSummary['git']): string =>
  git ? git.commit + (git.dirty ? ', with uncommitted changes' : '') : 'none';
