import type { Failure, HostStatus } from '../engine/events/events.js';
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
  return paragraphs(
    groupsOf(sections, dryRun).map(({ section, names, heading, ending }) => [
      heading,
      ...indent(BODY_MARGIN, section.abridge?.(names) ?? section.body),
      ...ending,
    ]),
  );
}

export const BODY_MARGIN = 2;

/** A section for several hosts, all but its body. */
interface Group<Section> {
  readonly section: Section;
  readonly names: string;
  readonly heading: Line;
  readonly ending: readonly Line[];
}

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

/** As in `3 hosts: 1 unreachable, 2 ok`. */
export function hostTotals(hosts: readonly { readonly status: HostStatus }[], dryRun = false): Line {
  const total = bold(count(hosts.length, 'host'));
  return hosts.length > 0 ? [total, ': ', ...tallyLine(tally(hosts), dryRun)] : [total];
}

/** A host's error, unless the error of the whole command, which is printed last, says the same. */
export function ownError(error: Failure | null, overall: Failure | null): Failure | null {
  return error && overall?.message.includes(error.message) ? null : error;
}
