import type { HostStatus } from '../engine/events/events.js';
import { toned, type Line, type Span, type Tone } from './text/line.js';

/** Every status, from best to worst. */
export const STATUSES: readonly HostStatus[] = [
  'ok',
  'changed',
  'skipped',
  'locked',
  'unreachable',
  'failed',
];

const LOOKS: Readonly<Record<HostStatus, { mark: string; tone: Tone }>> = {
  ok: { mark: '✓', tone: 'green' },
  changed: { mark: '~', tone: 'yellow' },
  skipped: { mark: '-', tone: 'dim' },
  locked: { mark: '#', tone: 'magenta' },
  unreachable: { mark: '!', tone: 'magenta' },
  failed: { mark: '✗', tone: 'red' },
};

export const statusTone = (status: HostStatus): Tone => LOOKS[status].tone;

export const statusMark = (status: HostStatus): Span => toned(statusTone(status), LOOKS[status].mark);

export function statusWord(status: HostStatus, dryRun = false, columns = 0): Span {
  const word = dryRun && status === 'changed' ? 'would change' : status;
  return toned(statusTone(status), word.padEnd(columns));
}

/** How many hosts or steps have each status. */
type Tally = Readonly<Partial<Record<HostStatus, number>>>;

export function tally(items: Iterable<{ readonly status: HostStatus }>): Tally {
  const counts: Partial<Record<HostStatus, number>> = {};
  for (const { status } of items) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** Formats counts, as in `1 failed, 2 changed, 5 ok`. The worst status comes first, and zeros are left out. */
export function tallyLine(counts: Tally, dryRun = false): Line {
  return STATUSES.toReversed()
    .filter((status) => counts[status])
    .flatMap((status) => {
      const { text, tone } = statusWord(status, dryRun);
      return [', ', toned(tone, `${counts[status] ?? 0} ${text}`)];
    })
    .slice(1);
}
