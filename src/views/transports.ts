import type { HostOutcome } from '../engine/events/events.js';
import { hostRanges } from './text/host-ranges.js';
import { dim, type Line } from './text/line.js';

/** Names the hosts for which tssh chose another transport than the default, with one line for each reason. */
export function transportLines(hosts: Readonly<Record<string, Pick<HostOutcome, 'transport'>>>): Line[] {
  const byRemark = new Map<string, string[]>();
  for (const [name, { transport }] of Object.entries(hosts)) {
    if (!transport) continue;
    const remark = `by ${transport.name}, because ${transport.because}`;
    const names = byRemark.get(remark) ?? [];
    names.push(name);
    byRemark.set(remark, names);
  }
  return [...byRemark].map(([remark, names]) => [dim(`${hostRanges(names)}: ${remark}`)]);
}
