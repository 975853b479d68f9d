import { runTitle } from '../run/view.js';
import { tally, tallyLine } from '../status.js';
import { bold, dim, toned, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { bar } from './gauges.js';
import type { Row } from './picture.js';
import { hasFailure, isRunning, isWaiting, type HostProgress, type Progress } from './progress.js';

/** The header: the run's title and progress bar, and its hosts counted by status. */
export function headerRows(progress: Progress, columns: number): Row[] {
  const { dryRun, batch, ms = progress.now() - progress.startedAt } = progress;
  const hosts = [...progress.hosts.values()];
  const share = hosts.reduce((sum, host) => sum + shareOf(host), 0) / Math.max(1, hosts.length);
  const title: Line = [
    bold(`${runTitle(dryRun)} ${count(hosts.length, 'host')}`),
    dim(batch && batch.batches > 1 ? ` · batch ${batch.batch}/${batch.batches}` : ''),
    dim(` · ${duration(ms)}`),
  ];
  const gauge = bar(share, Math.min(40, Math.floor(columns / 4)), hosts.some(hasFailure) ? 'red' : 'cyan');
  return [
    { line: title, aside: columns < 60 ? [] : [...gauge, `${Math.floor(share * 100)}%`.padStart(5)] },
    { line: totals(hosts, dryRun) },
  ];
}

/** Ending the session counts as one more step, so that the bar is full only once every host is done. */
const shareOf = ({ outcome, done, total }: HostProgress): number => (outcome ? 1 : done / ((total ?? 0) + 1));

function totals(hosts: readonly HostProgress[], dryRun: boolean): Line {
  const running = hosts.filter(isRunning).length;
  const queued = hosts.filter(isWaiting).length;
  const parts: Line[] = [
    tallyLine(tally(hosts.flatMap((host) => host.outcome ?? [])), dryRun),
    running > 0 ? [toned('cyan', `${running} running`)] : [],
    queued > 0 ? [dim(`${queued} queued`)] : [],
  ];
  return parts.flatMap((part) => (part.length > 0 ? [', ', ...part] : [])).slice(1);
}
