import { widest } from '../../text/columns.js';
import { isInTrouble, isRunning, isWaiting, type HostProgress, type Progress } from '../progress.js';
import { hostNews, hostRow, type Cells } from './host-row.js';
import type { Page } from './page.js';
import { stepsPage } from './steps.js';
import { textOf } from './text.js';

/** The mark, the gaps between the cells, and the time. */
const FIXED_COLUMNS = 13;

/** A row a host, those in trouble first. */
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
      if (browsed) order = troubleFirst(order);
      else order = hosts.length <= rows ? troubleFirst(hosts) : byUrgency(hosts, rows);
      const cells = cellsFor(columns);
      return {
        items: order.map((host) => ({
          key: host.name,
          failed: isInTrouble(host),
          row: () => hostRow(host, progress, cells),
          text: () => `${host.name} ${textOf(hostNews(host, progress.dryRun))}`,
          open: () => stepsPage(host, progress),
        })),
      };
    },
  };
}

const troubleFirst = (hosts: readonly HostProgress[]): HostProgress[] => [
  ...hosts.filter(isInTrouble),
  ...hosts.filter((host) => !isInTrouble(host)),
];

/** Hosts in trouble, then running, queued and finished ones. Trouble leaves half the rows to running hosts. */
function byUrgency(hosts: readonly HostProgress[], rows: number): HostProgress[] {
  const trouble = hosts.filter(isInTrouble);
  const others = hosts.filter((host) => !isInTrouble(host));
  const running = others.filter(isRunning);
  const troubleRows = rows - Math.min(running.length, Math.floor(rows / 2));
  return [
    ...trouble.slice(0, troubleRows),
    ...running,
    ...trouble.slice(troubleRows),
    ...others.filter(isWaiting),
    ...others.filter((host) => host.outcome),
  ];
}
