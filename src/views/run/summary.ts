import type { HostReport, Report } from '../../engine/report.js';
import { groupedSections, hostTotals, ownError, type HostSection } from '../host-groups.js';
import { tally, tallyLine } from '../status.js';
import { dim, paragraphs, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { stepLines, type Detail } from './step-lines.js';

export interface SummaryOptions extends Detail {
  /** Leave out the hosts that were right, and say nothing if all were. */
  readonly quiet?: boolean;
}

const SKIPPED_SHOWN = 5;

/** What changed and what failed, host by host, and the totals. */
export function summaryLines(report: Report, options: SummaryOptions = {}): Line[] {
  const sections = Object.entries(report.hosts)
    .filter(([, host]) => !options.quiet || host.status !== 'ok')
    .map(([name, host]) => hostSection(name, host, report, options));
  if (options.quiet && sections.length === 0) return [];
  return paragraphs([groupedSections(sections, report.dryRun), [totals(report)]]);
}

function hostSection(name: string, host: HostReport, report: Report, detail: Detail): HostSection {
  const unlisted = new Set(host.steps.filter((step) => step.status === 'skipped').slice(SKIPPED_SHOWN));
  const body = host.steps
    .filter((step) => step.status !== 'ok' && !unlisted.has(step))
    .flatMap((step) => stepLines(step, report.dryRun, detail));
  if (unlisted.size > 0) body.push([dim(`- and ${count(unlisted.size, 'more step')} skipped`)]);
  return {
    host: name,
    status: host.status,
    error: ownError(host.error, report.error),
    note: stepTotals(host, report.dryRun),
    body,
  };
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
