import type { Failure, HostStatus } from '../engine/events.js';
import { STATUSES, statusMark, statusWord, tally, tallyLine } from './status.js';
import { hostRanges } from './text/host-ranges.js';
import { bold, dim, indent, paragraphs, type Line } from './text/line.js';
import { quoted } from './text/quoted.js';
import { count } from './text/units.js';

export interface HostSection {
  readonly host: string;
  readonly status: HostStatus;
  readonly error: Failure | null;
  /** Follows the status, in the heading. */
  readonly note: Line;
  readonly body: readonly Line[];
  /** What to print in place of the body. Called once a group, in the order of printing. */
  readonly abridge?: (hosts: string) => readonly Line[];
}

/** One section for all hosts that would read the same. The worst come last, next to the prompt. */
export function groupedSections(sections: readonly HostSection[], dryRun = false): Line[] {
  return paragraphs([...eachGroup(sections, dryRun)]);
}

/** The same sections, each made only when it is taken. */
export function* eachGroup(sections: readonly HostSection[], dryRun = false): Generator<Line[]> {
  const groups = new Map<string, { section: HostSection; hosts: string[] }>();
  for (const section of sections) {
    const key = JSON.stringify([section.status, section.error, section.note, section.body]);
    const group = groups.get(key) ?? { section, hosts: [] };
    group.hosts.push(section.host);
    groups.set(key, group);
  }
  const sorted = [...groups.values()].sort(
    (a, b) => STATUSES.indexOf(a.section.status) - STATUSES.indexOf(b.section.status),
  );
  for (const { section, hosts } of sorted) yield sectionLines(section, hosts, dryRun);
}

function sectionLines(section: HostSection, hosts: string[], dryRun: boolean): Line[] {
  const { status, error, note, abridge } = section;
  const names = hostRanges(hosts);
  const body = abridge?.(names) ?? section.body;
  const heading: Line = [statusMark(status), ' ', bold(names), '  ', statusWord(status, dryRun)];
  return [
    note.length > 0 ? [...heading, dim(' · '), ...note] : heading,
    ...indent(2, [...body, ...quoted(error?.message ?? '')]),
  ];
}

/** As in `3 hosts: 1 unreachable, 2 ok`. */
export function hostTotals(hosts: readonly { readonly status: HostStatus }[], dryRun = false): Line {
  const total = bold(count(hosts.length, 'host'));
  return hosts.length > 0 ? [total, ': ', ...tallyLine(tally(hosts), dryRun)] : [total];
}

/** A host's error, unless the error of the whole command, which is printed last, says the same. */
export function ownError(error: Failure | null, overall: Failure | null): Failure | null {
  return error && overall?.message.includes(error.message) ? null : error;
}
