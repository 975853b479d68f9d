import type { Emit } from '../engine/events/events.js';
import type { HostReport, Report } from '../engine/events/report.js';
import { groupedSections, hostTotals, ownError, type HostSection } from './host-groups.js';
import type { Output } from './output.js';
import { STOPPING_NOTICE } from './run/view.js';
import { pad, widest } from './text/columns.js';
import { bold, dim, paragraphs, type Line } from './text/line.js';
import { linesOf, quoted } from './text/quoted.js';
import { duration } from './text/units.js';
import { transportLines } from './transports.js';

/** The progress view of `tssh run`. If `stdout` is given, it prints each output line after its host's name. */
export function commandView(stdout: Output | undefined, stderr: Output): Emit {
  let nameColumns = 0;
  return (event) => {
    if (event.type === 'run-started') nameColumns = widest(event.hosts);
    if (event.type === 'run-stopping') stderr.print([[STOPPING_NOTICE]]);
    if (event.type !== 'step-output' || !stdout) return;
    const name = bold(pad(event.host, nameColumns));
    const lines = event.text.split(/\r?\n/).slice(0, -1);
    (event.stream === 'stderr' ? stderr : stdout).print(lines.map((line) => [name, dim(' │ '), line]));
  };
}

interface CommandDetail {
  /** Leave out the hosts on which the command succeeded. */
  readonly quiet?: boolean;
  /** Leave out the command's output, because `--stream` has already shown it. */
  readonly streamed?: boolean;
}

/** The summary of `tssh run`: output and exit status, once for each group of hosts where both are equal. */
export function commandLines(report: Report, { quiet, streamed }: CommandDetail = {}): Line[] {
  const sections = Object.entries(report.hosts)
    .filter(([, { status }]) => status !== 'ok' || !(quiet ?? streamed))
    .map(([name, host]): HostSection => {
      const [comment, ...more] = linesOf(host.steps[0]?.comment ?? '');
      return {
        host: name,
        status: host.status,
        error: ownError(host.error, report.error),
        note: comment === undefined || host.status === 'ok' ? [] : [comment],
        body: [...quoted(more.join('\n')), ...(streamed ? [] : outputLines(host))],
      };
    });
  if (quiet && sections.length === 0) return [];
  const totals = [...hostTotals(Object.values(report.hosts)), dim(` · ${duration(report.ms)}`)];
  return paragraphs([groupedSections(sections), transportLines(report.hosts), [totals]]);
}

function outputLines({ steps: [step] }: HostReport): Line[] {
  const linesFrom = (stream: string): Line[] => {
    const text = step?.changes[stream];
    return typeof text === 'string' ? quoted(text) : [];
  };
  const errors = linesFrom('stderr');
  return [...linesFrom('stdout'), ...(errors.length > 0 ? [[dim('stderr:')], ...errors] : [])];
}
