import type { HostReport, Report } from '../engine/events/report.js';

interface MetricsSource {
  /** The value of the `run` label. It keeps the series of several metrics files distinct. */
  readonly run: string;
  /** Absent for a run that was refused before it started. */
  readonly report: Report | undefined;
  /** Seconds since 1970. */
  readonly now: number;
  /** The file's previous text. The times of the last success are carried over from it. */
  readonly previous: string;
}

type Sample = readonly [labels: string, value: number];

const label = (name: string, value: string): string =>
  `${name}="${value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;

const isRight = ({ status }: HostReport): boolean => status === 'ok' || status === 'changed';

/** Formats a run's metrics in Prometheus's text format. */
export function metricsText({ run, report, now, previous }: MetricsSource): string {
  const own = label('run', run);
  const hosts = Object.entries(report?.hosts ?? {});
  const succeeded = report?.error === null && hosts.every(([, host]) => isRight(host));
  const ofRun = (value: number | boolean): Sample[] => [[own, Number(value)]];
  const ofHosts = (value: (host: HostReport) => number | boolean): Sample[] =>
    hosts.map(([name, host]) => [`${label('host', name)},${own}`, Number(value(host))]);
  const stepsThat = (status: string): Sample[] =>
    ofHosts(({ steps }) => steps.filter((step) => step.status === status).length);
  // A "last success" gauge: `now` for each sample that succeeded, and otherwise its previous value.
  const latest = (name: string, help: string, samples: readonly Sample[]): string[] => {
    const known = new Map(samplesOf(name, previous));
    for (const [labels, success] of samples) known.set(labels, success ? now : (known.get(labels) ?? 0));
    // Drop hosts that the run did not select. A refused run has no report, so it keeps every host.
    const current = new Set(samples.map(([labels]) => labels));
    return gauge(
      name,
      help,
      [...known].filter(([labels]) => !report || current.has(labels)),
    );
  };

  return [
    ...gauge('last_run_timestamp_seconds', 'When the last run ended.', ofRun(now)),
    ...latest(
      'last_success_timestamp_seconds',
      'When a run last ended with no host left wrong.',
      ofRun(succeeded),
    ),
    ...gauge('last_run_success', 'Whether every host was ok or changed.', ofRun(succeeded)),
    ...gauge('last_run_duration_seconds', 'How long the last run took.', ofRun((report?.ms ?? 0) / 1000)),
    ...gauge('last_run_hosts', 'The hosts that the last run selected.', ofRun(hosts.length)),
    ...gauge('host_success', 'Whether the host was ok or changed.', ofHosts(isRight)),
    ...latest(
      'host_last_success_timestamp_seconds',
      'When the host was last ok or changed.',
      ofHosts(isRight),
    ),
    ...gauge(
      'host_changed_steps',
      'Steps that changed the host, or in a dry run would.',
      stepsThat('changed'),
    ),
    ...gauge('host_failed_steps', 'Steps that failed on the host.', stepsThat('failed')),
    ...gauge(
      'host_orphans',
      'Things on the host that have left the states.',
      ofHosts(({ orphans }) => orphans?.length ?? -1).filter(([, number]) => number >= 0),
    ),
    ...gauge(
      'host_unreachable',
      'Whether the host was unreachable.',
      ofHosts(({ status }) => status === 'unreachable'),
    ),
    ...gauge(
      'host_locked',
      'Whether the host was locked or held.',
      ofHosts(({ status }) => status === 'locked'),
    ),
    '',
  ].join('\n');
}

function gauge(name: string, help: string, samples: readonly Sample[]): string[] {
  if (samples.length === 0) return [];
  const values = samples.map(([labels, value]) => `tssh_${name}{${labels}} ${value}`);
  return [`# HELP tssh_${name} ${help}`, `# TYPE tssh_${name} gauge`, ...values];
}

function samplesOf(name: string, text: string): Sample[] {
  const matches = text.matchAll(new RegExp(`^tssh_${name}\\{(.*)\\} (\\d+(?:\\.\\d+)?)$`, 'gm'));
  return [...matches].map(([, labels = '', value]) => [labels, Number(value)]);
}
