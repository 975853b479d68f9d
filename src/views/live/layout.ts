import { widest } from '../text/columns.js';
import { isInTrouble, isRunning, isWaiting, type HostProgress, type Progress } from './progress.js';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** The widths of a row's cells. A bar of 0 is left out. */
export interface Cells {
  readonly name: number;
  readonly bar: number;
  readonly count: number;
}

export interface Layout {
  readonly shown: readonly HostProgress[];
  readonly hidden: readonly HostProgress[];
  readonly cells: Cells;
}

// The header, the line under it and the cursor's line.
const RESERVED_ROWS = 3;

export function layOut(progress: Progress, { columns, rows }: Size): Layout {
  const hosts = [...progress.hosts.values()];
  const room = rows - RESERVED_ROWS;
  const shown = hosts.length <= room ? hosts : mostUrgent(hosts, Math.max(0, room - 1));
  const visible = new Set(shown);
  const mostSteps = hosts.reduce((most, host) => Math.max(most, host.total ?? 0), 0);
  return {
    shown,
    hidden: hosts.filter((host) => !visible.has(host)),
    cells: {
      name: Math.min(widest(hosts.map((host) => host.name)), Math.max(8, Math.floor(columns / 3))),
      bar: columns < 60 ? 0 : Math.min(24, Math.floor(columns / 7)),
      count: `${mostSteps}/${mostSteps}`.length,
    },
  };
}

/** Hosts in trouble, then running, waiting and finished ones. Trouble leaves half the room to running hosts. */
function mostUrgent(hosts: readonly HostProgress[], room: number): HostProgress[] {
  const running = hosts.filter((host) => isRunning(host) && !isInTrouble(host));
  const troubleRoom = room - Math.min(running.length, Math.floor(room / 2));
  return [
    ...hosts.filter(isInTrouble).slice(0, troubleRoom),
    ...running,
    ...hosts.filter(isWaiting),
    ...hosts.filter((host) => host.outcome && !isInTrouble(host)),
  ].slice(0, room);
}
