import type { RunCommand } from '../../api/operation.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { bringsUp, type ServiceAction, type ServiceManager, type ServiceStatus } from '../../api/services.js';
import { query, queryScript, successfulOutput } from '../commands/query.js';

const PROPERTIES = [
  'Id',
  'LoadState',
  'ActiveState',
  'SubState',
  'UnitFileState',
  'NeedDaemonReload',
  'CanReload',
  'Type',
  'NRestarts',
  'SourcePath',
  'WantedBy',
] as const;

type Unit = Readonly<Partial<Record<(typeof PROPERTIES)[number], string>>>;

/** The service types that report when they are ready. systemd counts any other as started once it is forked. */
const CONFIRMED_TYPES = ['forking', 'notify', 'notify-reload', 'dbus'];

const units: Probe<Unit> = {
  script: (names) => queryScript(['systemctl', 'show', `--property=${PROPERTIES.join()}`, '--', ...names]),
  parse(printed, names) {
    const blocks = successfulOutput('systemctl show', printed).trim().split('\n\n');
    if (blocks.length !== names.length)
      throw new HostError(`systemctl did not describe ${names.join(', ')}.`);
    return blocks.map((block) =>
      Object.fromEntries([...block.matchAll(/^(\w+)=(.*)$/gm)].map(([, key = '', value]) => [key, value])),
    );
  },
};

/**
 * Whether the unit's file has changed since systemd read it. It may then have gained an [Install] section or a
 * way to reload, so callers try the action anyway.
 */
const isOutdated = ({ NeedDaemonReload }: Unit): boolean => NeedDaemonReload === 'yes';

function bootOf(unit: Unit): ServiceStatus['boot'] {
  const { UnitFileState = '', SourcePath = '', WantedBy = '' } = unit;
  if (UnitFileState === 'masked' || UnitFileState === 'enabled') return UnitFileState;
  if (UnitFileState === 'masked-runtime') return 'masked until reboot';
  // The unit made from an init script is enabled through that script's links.
  if (SourcePath.includes('/init.d/')) return WantedBy.includes('.target') ? 'enabled' : 'disabled';
  if (isOutdated(unit)) return 'disabled';
  return ['static', 'indirect', 'generated', 'transient'].includes(UnitFileState) ? 'fixed' : 'disabled';
}

function stateOf({ ActiveState, LoadState }: Unit): ServiceStatus['state'] {
  if (ActiveState === 'active' || ActiveState === 'reloading') return 'running';
  if (ActiveState !== 'inactive' && ActiveState !== 'failed') return 'unsettled';
  return LoadState === 'not-found' ? 'missing' : 'stopped';
}

function settlingSeconds({ Id = '', Type = '' }: Unit): number {
  if (!Id.endsWith('.service') || Type === 'oneshot') return 0;
  return CONFIRMED_TYPES.includes(Type) ? 0.3 : 1;
}

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command });
const systemctl = (...args: readonly string[]): RunCommand => run('systemctl', '--no-ask-password', ...args);

function commandsFor(action: ServiceAction, name: string, unit: Unit): RunCommand[] {
  // An alias, such as sshd for ssh, can't be enabled.
  if (action === 'enable' || action === 'disable') return [systemctl(action, '--', unit.Id ?? name)];
  if (action === 'mask until reboot') return [systemctl('mask', '--runtime', '--', name)];
  if (action === 'unmask until reboot') return [systemctl('unmask', '--runtime', '--', name)];
  if (action === 'unmask') return [systemctl(action, '--', name), systemctl(action, '--runtime', '--', name)];
  // Reset a failed unit first. If it has hit its start limit, it refuses to start even after its fault is
  // fixed.
  const afresh = bringsUp(action) && unit.ActiveState === 'failed';
  return [
    ...(afresh ? [{ ...systemctl('reset-failed', '--', name), succeedsWith: 'any' as const }] : []),
    systemctl(action, '--', name),
  ];
}

export const systemd = (ask: Ask): ServiceManager => ({
  async status(key) {
    const unit = await ask({ probe: units, key });
    return {
      state: stateOf(unit),
      boot: bootOf(unit),
      detail: [unit.ActiveState, unit.SubState, unit.UnitFileState].filter(Boolean).join(', '),
      revivals: Number(unit.NRestarts ?? 0),
      canReload: unit.CanReload === 'yes' || isOutdated(unit),
    };
  },
  async log(name) {
    const argv = ['journalctl', '--no-pager', '--quiet', '--lines=12', '--output=cat', `--unit=${name}`];
    return (await ask({ probe: query, key: JSON.stringify(argv) })).stdout.trim();
  },
  async operations(actions, name, settleSeconds) {
    const unit = await ask({ probe: units, key: name });
    const settle = actions.some(bringsUp) ? (settleSeconds ?? settlingSeconds(unit)) : 0;
    // Always reload before a start, because NeedDaemonReload misses a drop-in whose folder is new.
    const rereads = actions.some(bringsUp) || isOutdated(unit);
    return [
      ...(rereads ? [systemctl('daemon-reload')] : []),
      ...actions.flatMap((action) => commandsFor(action, name, unit)),
      ...(settle > 0 ? [run('sleep', String(settle))] : []),
    ];
  },
  rereadDefinitions: () => [systemctl('daemon-reload')],
});
