import type { RunEvent } from '../../engine/events/events.js';
import { activityLine } from '../activity.js';
import type { Output } from '../output.js';
import { statusWord } from '../status.js';
import { stepTitle } from '../step-title.js';
import { pad, widest } from '../text/columns.js';
import { hostRanges } from '../text/host-ranges.js';
import { BLANK, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { noticeLines } from './notices.js';
import { orphanCount } from './orphans.js';
import { stepWord } from './step-lines.js';
import { runTitle, STOPPING_NOTICE, type RunView } from './view.js';

/** How many hosts get a line of their own for the same wait, or the same try of a step. */
const HOSTS_NAMED = 10;

/**
 * The view for logs and pipes. It prints a line for each changed or failed step, each activity and notice, and
 * each finished host.
 */
export function plainView(output: Pick<Output, 'print'>): RunView {
  let dryRun = false;
  let nameColumns = 0;
  /** The activity last printed for each host, so that an upload prints one line and not one for each update. */
  const busyWith = new Map<string, string>();
  /** For each wait and each try: how many hosts have come to it. */
  const arrivals = new Map<string, number>();

  const hostLine = (host: string, text: Line, ms: number): Line[] => [
    [pad(host, nameColumns), '  ', ...text, `  ${duration(ms)}`],
  ];

  function linesFor(event: RunEvent): Line[] {
    switch (event.type) {
      case 'run-started':
        dryRun = event.dryRun;
        nameColumns = widest(event.hosts);
        return [[`${runTitle(dryRun)} ${count(event.hosts.length, 'host')} (job ${event.job})`]];
      case 'step-revised':
      case 'step-finished': {
        const { host, step } = event;
        if (step.status === 'ok' || step.status === 'skipped') return [];
        return hostLine(host, [stepWord(step, dryRun), '  ', ...stepTitle(step)], step.ms);
      }
      case 'batch-started': {
        const { batch, batches, hosts } = event;
        return batches > 1 ? [[`Batch ${batch}/${batches}: ${hostRanges(hosts)}`]] : [];
      }
      case 'host-activity': {
        const { host, activity } = event;
        const before = busyWith.get(host);
        const current = activity ? `${activity.kind} ${activity.detail}` : '';
        busyWith.set(host, current);
        if (!activity || current === before) return [];
        const earlier = arrivals.get(current) ?? 0;
        if (activity.kind === 'waiting' || activity.kind === 'retrying') arrivals.set(current, earlier + 1);
        if (earlier > HOSTS_NAMED) return [];
        const who = earlier < HOSTS_NAMED ? host : 'more hosts';
        return [[pad(who, nameColumns), '  ', ...activityLine(activity)]];
      }
      case 'host-notice':
        return noticeLines(event.message).map((line) => [pad(event.host, nameColumns), '  ', ...line]);
      case 'host-finished':
        return hostLine(
          event.host,
          ['done: ', statusWord(event.outcome.status, dryRun), ...orphanCount(event.outcome.orphans)],
          event.outcome.ms,
        );
      case 'run-stopping':
        return [[STOPPING_NOTICE]];
      case 'run-finished':
        return [BLANK];
      default:
        return [];
    }
  }

  return {
    onEvent: (event) => output.print(linesFor(event)),
    suspend: (work) => work(),
    close: () => undefined,
  };
}
