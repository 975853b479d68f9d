// The command that creates a container, or replaces one.
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import { keyOf } from './arguments.js';
import { attachmentOptions } from './attachments.js';
import { recordLabel } from './comparison.js';
import type { Spec } from './container-arguments.js';
import { isActive, stopOptions, type Container } from './containers.js';
import { options, type Engine } from './engine.js';
import { anonymousVolumes } from './mounts.js';
import replaceScript from './replace.sh';
import { SETTINGS, wantedOf } from './settings.js';

export interface Wanted extends Spec {
  readonly name: string;
  readonly image: string;
  readonly start: boolean;
  readonly shutdown_timeout?: number;
  readonly settleSeconds: number;
}

const REPLACE = stripComments(replaceScript);

/** The name that replace.sh gives the old container until the new one runs. */
export const oldNameOf = (name: string): string => `${name}.tssh-old`;

/** An env file has no way to write a line end, and the engines read lines of at most 64 KB. */
export const fitsEnvFile = (pair: string): boolean =>
  !/[\r\n]/.test(pair) && Buffer.byteLength(pair) < 65_000;

function createArguments(args: Wanted, old: Container | undefined): string[] {
  const { entrypoint, command = [], networks = [], environment = [] } = args;
  return [
    ...Object.entries(SETTINGS).flatMap(([name, { flag }]) =>
      flag ? options(flag, wantedOf(name, args)) : [],
    ),
    ...options('volume', [...(args.binds ?? []), ...anonymousVolumes(old, args)]),
    ...options('network', wantedOf('network_mode', args)),
    ...networks.slice(0, 1).flatMap((first) => attachmentOptions(first, 'network-alias')),
    ...options('env', environment.filter((pair) => !fitsEnvFile(pair)).map(keyOf)),
    ...(entrypoint ? options('entrypoint', entrypoint[0] ?? '') : []),
    args.image,
    ...(entrypoint?.slice(1) ?? []),
    ...command,
  ];
}

/** No variable's value is in an argument. Most are in an env file on standard input, and the rest in the client's own. */
export function creation(engine: Engine, args: Wanted, old: Container | undefined, host: Host): RunCommand {
  const { name, networks = [], environment = [] } = args;
  const connections = networks
    .slice(1)
    .map((each) => [...attachmentOptions(each, 'alias'), each.name].join(' '));
  const expected = args.start ? 'running' : !old || isActive(old) ? 'started' : 'created';
  const shown = createArguments(args, old);
  return {
    kind: 'run',
    command: [
      ...['sh', '-c', REPLACE, 'tssh', engine, name, stopOptions(args.shutdown_timeout).join(' ')],
      ...[connections.join('\n'), expected, String(args.settleSeconds)],
      ...['--pull=never', '--env-file=/dev/stdin', `--label=${recordLabel(args, host)}`, ...shown],
    ],
    stdin: environment
      .filter(fitsEnvFile)
      .map((pair) => `${pair}\n`)
      .join(''),
    env: Object.fromEntries(
      environment
        .filter((pair) => !fitsEnvFile(pair))
        .map((pair) => [keyOf(pair), pair.slice(pair.indexOf('=') + 1)]),
    ),
    label: [engine, expected === 'created' ? 'create' : 'run', `--name=${name}`, ...shown].join(' '),
    // Killed half way, it would leave neither container running.
    uninterruptible: true,
  };
}
