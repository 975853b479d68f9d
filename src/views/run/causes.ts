import type { Cause } from '../../engine/events/events.js';
import type { Report } from '../../engine/events/report.js';
import { hostRanges } from '../text/host-ranges.js';
import { dim, toned, type Line } from '../text/line.js';
import { count } from '../text/units.js';

const CAUSES_SHOWN = 5;

/** One line for each failure that made other hosts skip steps. The hosts' own sections name only the nearest link. */
export function causeLines(report: Report): Line[] {
  const skipping = new Map<string, Set<string>>();
  for (const [name, { steps }] of Object.entries(report.hosts)) {
    for (const { cause } of steps) {
      const why = cause && describe(cause, report);
      if (why) skipping.set(why, (skipping.get(why) ?? new Set<string>()).add(name));
    }
  }
  const lines = [...skipping]
    .slice(0, CAUSES_SHOWN)
    .map(([why, hosts]): Line => [
      toned('red', 'Cause: '),
      `${why}, so steps on ${hostRanges([...hosts])} were skipped.`,
    ]);
  const more = skipping.size - lines.length;
  return more > 0 ? [...lines, [dim(`and ${count(more, 'more cause')}`)]] : lines;
}

function describe({ host, id }: Cause, { hosts, dryRun }: Report): string {
  const report = hosts[host];
  const failed = dryRun ? 'would fail' : 'failed';
  if (report?.status === 'unreachable' || report?.status === 'locked') {
    if (!report.steps.some((step) => step.id === id && step.status === 'failed'))
      return `${host} is ${report.status}`;
  }
  if (id === undefined && !report) return `${host} could not be checked`;
  if (id === undefined) return `${host} ${report?.status === 'skipped' ? 'was skipped' : failed}`;
  const steps = report?.steps.filter((step) => step.id === id) ?? [];
  if (steps.length === 0) return `this run does not apply "${id}" to ${host}, where it is not right`;
  return `"${id}" ${steps.some(({ status }) => status === 'failed') ? failed : 'was skipped'} on ${host}`;
}
