import type { HostReport, Report } from '../../engine/events/report.js';
import { groupedSections, hostTotals, ownError, type HostSection } from '../host-groups.js';
import { tally, tallyLine } from '../status.js';
import { dim, indent, paragraphs, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { transportLines } from '../transports.js';
import { causeLines } from './causes.js';
import { noticeLines } from './notices.js';
import { orphanLines } from './orphans.js';
import { stepLines, type Detail } from './step-lines.js';

export interface SummaryOptions extends Detail {
  /** Leave out the `ok` hosts that have no notice and no orphan. If that is all of them, print nothing. */
  readonly quiet?: boolean;
}

const SKIPPED_SHOWN = 5;
/** A step of up to this many lines is printed again for each group, instead of as "the same as on HOSTS". */
const SHORT_STEP_LINES = 4;

/** Maps the JSON of a long step's lines to the hosts under which it was printed in full. */
type Shown = Map<string, string>;

/** The summary after a run: what changed or failed on each host, and the totals. */
export function summaryLines(report: Report, options: SummaryOptions = {}): Line[] {
  const sections = hostSections(report, options);
  if (options.quiet && sections.length === 0) return [];
  return paragraphs([
    groupedSections(sections, report.dryRun),
    transportLines(report.hosts),
    causeLines(report),
    [totals(report)],
  ]);
}

export function hostSections(report: Report, options: SummaryOptions): HostSection[] {
  const shown: Shown = new Map();
  return Object.entries(report.hosts)
    .filter(
      ([, host]) => !options.quiet || host.status !== 'ok' || host.notices.length > 0 || host.orphans?.length,
    )
    .map(([name, host]) => hostSection(name, host, report, options, shown));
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
  const ending = [
    ...uncertaintyLines(host),
    ...orphanLines(host.orphans),
    ...host.notices.flatMap(noticeLines),
  ];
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

/** One line for all the steps that were judged before an earlier step's change was made. */
function uncertaintyLines({ steps }: HostReport): Line[] {
  const uncertain = steps.filter((step) => step.uncertainAfter !== undefined);
  const after = uncertain[0]?.uncertainAfter;
  if (after === undefined) return [];
  const subject = `${count(uncertain.length, 'step')} ${uncertain.length === 1 ? 'is' : 'are'}`;
  return [[dim(`? ${subject} uncertain until "${after}" has run`)]];
}

/**
 * Returns a step's lines the first time, and a reference to those hosts after that. Groups of hosts that differ in
 * one step then do not repeat the diffs that they share.
 */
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
