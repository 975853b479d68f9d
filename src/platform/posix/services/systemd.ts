import type { RunCommand } from '../../operation.js';
import { HostError, type Ask, type Probe } from '../../probe.js';
import type { ServiceManager, ServiceStatus } from '../../services.js';
import { query, queryScript, successfulOutput } from '../query.js';

type Unit = ReadonlyMap<string, string>;

const PROPERTIES = 'LoadState,ActiveState,SubState,UnitFileState,NeedDaemonReload,CanReload,Type,NRestarts';

/** systemd calls these started as soon as they are forked, before they could fail. */
const UNCONFIRMED_TYPES = new Set(['simple', 'exec', 'idle']);

const units: Probe<Unit> = {
  script: (names) => queryScript(['systemctl', 'show', `--property=${PROPERTIES}`, '--', ...names]),
  parse(printed, names) {
    const blocks = successfulOutput('systemctl show', printed).trim().split('\n\n');
    if (blocks.length !== names.length)
      throw new HostError(`systemctl did not describe ${names.join(', ')}.`);
    return blocks.map(
      (block) =>
        new Map([...block.matchAll(/^(\w+)=(.*)$/gm)].map(([, key = '', value = '']) => [key, value])),
    );
  },
};

function bootOf(fileState = ''): ServiceStatus['boot'] {
  if (fileState.startsWith('masked')) return 'masked';
  if (fileState === 'enabled') return 'enabled';
  return ['static', 'indirect', 'generated', 'transient'].includes(fileState) ? 'fixed' : 'disabled';
}

function stateOf(unit: Unit): ServiceStatus['state'] {
  if (['active', 'reloading'].includes(unit.get('ActiveState') ?? '')) return 'running';
  return unit.get('LoadState') === 'not-found' ? 'missing' : 'stopped';
}

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command });
const systemctl = (...args: readonly string[]): RunCommand => run('systemctl', '--no-ask-password', ...args);

export const systemd = (ask: Ask): ServiceManager => ({
  async status(key) {
    const unit = await ask({ probe: units, key });
    return {
      state: stateOf(unit),
      boot: bootOf(unit.get('UnitFileState')),
      detail: ['ActiveState', 'SubState', 'UnitFileState'].flatMap((name) => unit.get(name) || []).join(', '),
      revivals: Number(unit.get('NRestarts') ?? 0),
      canReload: unit.get('CanReload') === 'yes',
    };
  },
  async log(name) {
    const argv = ['journalctl', '--no-pager', '--quiet', '--lines=12', '--output=cat', `--unit=${name}`];
    return (await ask({ probe: query, key: JSON.stringify(argv) })).stdout.trim();
  },
  async operations(action, name) {
    const unit = await ask({ probe: units, key: name });
    const type = unit.get('Type') ?? '';
    const settles = ['start', 'restart', 'reload'].includes(action) && type !== '' && type !== 'oneshot';
    return [
      ...(unit.get('NeedDaemonReload') === 'yes' ? [systemctl('daemon-reload')] : []),
      systemctl(action, '--', name),
      ...(settles ? [run('sleep', UNCONFIRMED_TYPES.has(type) ? '1' : '0.3')] : []),
    ];
  },
});
