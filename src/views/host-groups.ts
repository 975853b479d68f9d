import type { Failure, HostStatus } from '../engine/events/events.js';
import { STATUSES, statusMark, statusWord, tally, tallyLine } from './status.js';
import { hostRanges } from './text/host-ranges.js';
import { bold, dim, indent, paragraphs, type Line } from './text/line.js';
import { quoted } from './text/quoted.js';
import { count } from './text/units.js';

/** One host's part of a summary. Hosts with equal status, error, note and body are printed as one group. */
export interface HostSection {
  readonly host: string;
  readonly status: HostStatus;
  readonly error: Failure | null;
  /** Text that follows the status in the heading. */
  readonly note: Line;
  readonly body: readonly Line[];
  /** Returns a shorter body to print instead of `body`. It is called once for each group, in print order. */
  readonly abridge?: (hosts: string) => readonly Line[];
}

/** Prints one section for each group of equal hosts. The worst status comes last, nearest to the prompt. */
export function groupedSections(sections: readonly HostSection[], dryRun = false): Line[] {
  return paragraphs(
    groupsOf(sections, dryRun).map(({ section, names, heading, ending }) => [
      heading,
      ...indent(BODY_MARGIN, section.abridge?.(names) ?? section.body),
      ...ending,
    ]),
  );
}

export const BODY_MARGIN = 2;

/** A group of equal hosts, with the lines that go above and below their shared body. */
interface Group<Section> {
  readonly section: Section;
  readonly names: string;
  readonly heading: Line;
  readonly ending: readonly Line[];
}

/** Groups equal sections, and sorts the groups from the best status to the worst. */
export function groupsOf<Section extends HostSection>(
  sections: readonly Section[],
  dryRun = false,
): Group<Section>[] {
  const groups = new Map<string, { section: Section; hosts: string[] }>();
  for (const section of sections) {
    const key = JSON.stringify([section.status, section.error, section.note, section.body]);
    const group = groups.get(key) ?? { section, hosts: [] };
    group.hosts.push(section.host);
    groups.set(key, group);
  }
  const sorted = [...groups.values()].sort(
    (a, b) => STATUSES.indexOf(a.section.status) - STATUSES.indexOf(b.section.status),
  );
  return sorted.map(({ section, hosts }) => {
    const { status, error, note } = section;
    const names = hostRanges(hosts);
    const heading: Line = [statusMark(status), ' ', bold(names), '  ', statusWord(status, dryRun)];
    return {
      section,
      names,
      heading: note.length > 0 ? [...heading, dim(' · '), ...note] : heading,
      ending: indent(BODY_MARGIN, quoted(error?.message ?? '')),
    };
  });
}

/** Counts hosts by status, as in `3 hosts: 1 unreachable, 2 ok`. */
export function hostTotals(hosts: readonly { readonly status: HostStatus }[], dryRun = false): Line {
  const total = bold(count(hosts.length, 'host'));
  return hosts.length > 0 ? [total, ': ', ...tallyLine(tally(hosts), dryRun)] : [total];
}

/** Returns a host's error, or null if the command's overall error, which is printed last, already includes it. */
export function ownError(error: Failure | null, overall: Failure | null): Failure | null {
  return error && overall?.message.includes(error.message) ? null : error;
}
