import type { HostReport, Report } from '../../engine/events/report.js';
import { groupedSections, hostTotals, ownError, type HostSection } from '../host-groups.js';
import { tally, tallyLine } from '../status.js';
import { dim, indent, paragraphs, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { transportLines } from '../transports.js';
import { noticeLines } from './notices.js';
import { stepLines, type Detail } from './step-lines.js';

export interface SummaryOptions extends Detail {
  /** Leave out the hosts that were right and have no notice, and say nothing if all were. */
  readonly quiet?: boolean;
}

const SKIPPED_SHOWN = 5;
/** A step of up to this many lines is repeated rather than referred to. */
const SHORT_STEP_LINES = 4;

/** The hosts under which each long step has been shown in full, by its lines. */
type Shown = Map<string, string>;

/** What changed and what failed, host by host, and the totals. */
export function summaryLines(report: Report, options: SummaryOptions = {}): Line[] {
  const shown: Shown = new Map();
  const sections = Object.entries(report.hosts)
    .filter(([, host]) => !options.quiet || host.status !== 'ok' || host.notices.length > 0)
    .map(([name, host]) => hostSection(name, host, report, options, shown));
  if (options.quiet && sections.length === 0) return [];
  return paragraphs([
    groupedSections(sections, report.dryRun),
    transportLines(report.hosts),
    [totals(report)],
  ]);
}

function hostSection(
  name: string,
  host: HostReport,
  report: Report,
  detail: Detail,
  shown: Shown,
): HostSection {
  const unlisted = new Set(host.steps.filter((step) => step.status === 'skipped').slice(SKIPPED_SHOWN));
  const steps = host.steps
    .filter((step) => step.status !== 'ok' && !unlisted.has(step))
    .map((step) => ({ failed: step.status === 'failed', lines: stepLines(step, report.dryRun, detail) }));
  const ending = host.notices.flatMap(noticeLines);
  if (unlisted.size > 0) ending.unshift([dim(`- and ${count(unlisted.size, 'more step')} skipped`)]);
  return {
    host: name,
    status: host.status,
    error: ownError(host.error, report.error),
    note: stepTotals(host, report.dryRun),
    body: [...steps.flatMap(({ lines }) => lines), ...ending],
    abridge: (hosts) => [
      ...steps.flatMap(({ failed, lines }) => (failed ? lines : once(lines, hosts, shown))),
      ...ending,
    ],
  };
}

/** Hosts that differ in one step do not repeat the diffs of the others. */
function once(lines: Line[], hosts: string, shown: Shown): Line[] {
  if (lines.length <= SHORT_STEP_LINES) return lines;
  const key = JSON.stringify(lines);
  const earlier = shown.get(key) ?? hosts;
  shown.set(key, earlier);
  return earlier === hosts
    ? lines
    : [...lines.slice(0, 1), ...indent(4, [[dim(`the same as on ${earlier}`)]])];
}

function stepTotals({ steps, status }: HostReport, dryRun: boolean): Line {
  if (steps.length === 0) return status === 'ok' ? [dim('no steps apply')] : [];
  if (steps.every((step) => step.status === 'ok'))
    return [dim(`${count(steps.length, 'step')} already right`)];
  return [dim(`${count(steps.length, 'step')}: `), ...tallyLine(tally(steps), dryRun)];
}

function totals({ hosts, dryRun, ms }: Report): Line {
  const ending = dryRun ? ' · dry run, nothing was changed' : '';
  return [...hostTotals(Object.values(hosts), dryRun), dim(` · ${duration(ms)}${ending}`)];
}
