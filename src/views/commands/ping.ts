import type { HostOutcome } from '../../engine/events/events.js';
import { hostTotals } from '../host-groups.js';
import { statusMark, statusWord } from '../status.js';
import { pad, widest } from '../text/columns.js';
import { bold, dim, indent, paragraphs, type Line } from '../text/line.js';
import { quoted } from '../text/quoted.js';
import { duration } from '../text/units.js';
import { transportLines } from '../transports.js';

/** One status line for each host. `ping`, `hold`, `release` and `unlock` print this. */
export function pingLines(
  hosts: Readonly<Record<string, HostOutcome & { readonly comment?: string }>>,
): Line[] {
  const nameColumns = widest(Object.keys(hosts));
  const statusColumns = widest(Object.values(hosts).map((host) => host.status));
  const rows = Object.entries(hosts).flatMap(([name, { status, error, ms, comment = '' }]): Line[] => [
    [
      statusMark(status),
      ' ',
      bold(pad(name, nameColumns)),
      '  ',
      statusWord(status, false, statusColumns),
      dim(`  ${duration(ms)}`),
    ],
    ...indent(2, quoted(error?.message ?? comment)),
  ]);
  return paragraphs([rows, transportLines(hosts), [hostTotals(Object.values(hosts))]]);
}
