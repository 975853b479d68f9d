import { widest } from '../../text/columns.js';
import { hasFailure, isRunning, isWaiting, type HostProgress, type Progress } from '../progress.js';
import { hostStatusLine, hostRow, type Cells } from './host-row.js';
import type { Page } from './page.js';
import { stepsPage } from './steps.js';
import { textOf } from './text.js';

/** The columns that the status mark, the gaps between cells and the time take in every row. */
const FIXED_COLUMNS = 13;

/** The first page: one row for each host, with failing hosts first. */
export function hostsPage(progress: Progress): Page {
  let order: HostProgress[] = [];
  let nameColumns: number | undefined;

  function cellsFor(columns: number): Cells {
    nameColumns ??= widest([...progress.hosts.keys()]);
    const mostSteps = order.reduce((most, host) => Math.max(most, host.total ?? 0), 0);
    const name = Math.min(nameColumns, Math.max(8, Math.floor(columns / 3)));
    const bar = columns < 56 ? 0 : Math.min(20, Math.floor(columns / 9));
    const count = `${mostSteps}/${mostSteps}`.length;
    return { name, bar, count, rest: columns - name - bar - count - FIXED_COLUMNS };
  }

  return {
    of: 'host',
    content({ columns, rows, browsed }) {
      const hosts = [...progress.hosts.values()];
      if (browsed) order = failuresFirst(order);
      else order = hosts.length <= rows ? failuresFirst(hosts) : byUrgency(hosts, rows);
      const cells = cellsFor(columns);
      return {
        items: order.map((host) => ({
          key: host.name,
          failed: hasFailure(host),
          row: () => hostRow(host, progress, cells),
          text: () => `${host.name} ${textOf(hostStatusLine(host, progress.dryRun))}`,
          open: () => stepsPage(host, progress),
        })),
      };
    },
  };
}

const failuresFirst = (hosts: readonly HostProgress[]): HostProgress[] => [
  ...hosts.filter(hasFailure),
  ...hosts.filter((host) => !hasFailure(host)),
];

/**
 * Orders hosts that do not all fit on the screen: failing, running, queued, finished. Up to half of the rows are
 * reserved for running hosts, so that many failures do not hide all progress.
 */
function byUrgency(hosts: readonly HostProgress[], rows: number): HostProgress[] {
  const failing = hosts.filter(hasFailure);
  const others = hosts.filter((host) => !hasFailure(host));
  const running = others.filter(isRunning);
  const failingRows = rows - Math.min(running.length, Math.floor(rows / 2));
  return [
    ...failing.slice(0, failingRows),
    ...running,
    ...failing.slice(failingRows),
    ...others.filter(isWaiting),
    ...others.filter((host) => host.outcome),
  ];
}
