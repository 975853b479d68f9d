import type { RunCommand } from '../../api/operation.js';
import type { Ask } from '../../api/probe.js';
import { bringsUp, type ServiceAction, type ServiceManager, type ServiceStatus } from '../../api/services.js';
import { query } from '../commands/query.js';
import { asOne, withReversal, type Opposites } from './reversal.js';
import { unitNamed, type Properties, type Unit } from './systemd-units.js';
import { UNIT_CACHES } from './unit-caches.js';

/** The service types that report when they are ready. systemd counts any other as started once it is forked. */
const CONFIRMED_TYPES = ['forking', 'notify', 'notify-reload', 'dbus'];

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

function stateOf({ ActiveState, LoadState }: Properties): ServiceStatus['state'] {
  if (ActiveState === 'active' || ActiveState === 'reloading') return 'running';
  if (ActiveState !== 'inactive' && ActiveState !== 'failed') return 'unsettled';
  return LoadState === 'not-found' ? 'missing' : 'stopped';
}

function settlingSeconds({ Id = '', Type = '' }: Unit): number {
  if (!Id.endsWith('.service') || Type === 'oneshot') return 0;
  return CONFIRMED_TYPES.includes(Type) ? 0.3 : 1;
}

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command });

type Systemctl = (...args: readonly string[]) => RunCommand;

/** What differs between the system's manager and a user's. */
export interface Scope {
  /** The options of systemctl that select it. */
  readonly options: readonly string[];
  unit(name: string): Promise<Unit>;
  /** The arguments of journalctl that select a unit's log. */
  logOf(name: string): readonly string[];
  /** Gives the commands for these actions their user and variables, and adds what must run before them. */
  complete(
    commands: readonly RunCommand[],
    actions: readonly ServiceAction[],
  ): Promise<readonly RunCommand[]>;
}

const systemScope = (ask: Ask): Scope => ({
  options: [],
  unit: (name) => unitNamed(name, ask),
  logOf: (name) => [`--unit=${name}`],
  complete: (commands) => Promise.resolve(commands),
});

const systemctlOf =
  ({ options }: Scope): Systemctl =>
  (...args) =>
    run('systemctl', ...options, '--no-ask-password', ...args);

const isActive = (unit: Properties): boolean => ['running', 'unsettled'].includes(stateOf(unit));
const isEnabled = ({ UnitFileState }: Properties): boolean => UnitFileState === 'enabled';
const idsOf = (units: readonly Properties[]): string[] => units.flatMap(({ Id }) => Id ?? []);

/** A unit that has hit its start limit refuses to start, even after its fault is fixed, until it is reset. */
const resetFailed = (systemctl: Systemctl, ...names: readonly string[]): RunCommand => ({
  ...systemctl('reset-failed', '--', ...names),
  succeedsWith: 'any',
});

/**
 * A socket can only be opened again while its service is stopped. The stop spares the units that require the service,
 * and the restart then restarts them. It is one command, so that a lost connection cannot leave sshd stopped.
 */
const restart = (systemctl: Systemctl, name: string, triggers: readonly string[]): RunCommand =>
  triggers.length === 0
    ? systemctl('restart', '--', name)
    : asOne([
        systemctl('stop', '--job-mode=ignore-requirements', '--', ...triggers, name),
        systemctl('start', '--', ...triggers),
        systemctl('restart', '--', name),
      ]);

function commandsFor(systemctl: Systemctl, action: ServiceAction, name: string, unit: Unit): RunCommand[] {
  const active = idsOf(unit.triggers.filter(isActive));
  if (action === 'enable') return [systemctl(action, '--', unit.Id ?? name)];
  if (action === 'disable')
    return [systemctl(action, '--', unit.Id ?? name, ...idsOf(unit.triggers.filter(isEnabled)))];
  if (action === 'stop') return [systemctl(action, '--', ...active, name)];
  if (action === 'mask until reboot') return [systemctl('mask', '--runtime', '--', name)];
  if (action === 'unmask until reboot') return [systemctl('unmask', '--runtime', '--', name)];
  if (action === 'unmask') return [systemctl(action, '--', name), systemctl(action, '--runtime', '--', name)];
  return [
    ...(bringsUp(action) && unit.ActiveState === 'failed' ? [resetFailed(systemctl, name)] : []),
    action === 'restart' ? restart(systemctl, name, active) : systemctl(action, '--', name),
  ];
}

function oppositesFor(systemctl: Systemctl, name: string, unit: Unit): Opposites {
  const active = idsOf(unit.triggers.filter(isActive));
  const enabled = idsOf([...(bootOf(unit) === 'enabled' ? [unit] : []), ...unit.triggers.filter(isEnabled)]);
  const reset = resetFailed(systemctl, ...active, name);
  const mask = commandsFor(systemctl, bootOf(unit) === 'masked' ? 'mask' : 'mask until reboot', name, unit);
  return {
    start: [systemctl('stop', '--', name), reset],
    stop: [
      reset,
      ...[...active, ...(isActive(unit) ? [name] : [])].map((each) => systemctl('start', '--', each)),
    ],
    restart: [reset, restart(systemctl, name, active)],
    reload: [reset, systemctl('reload-or-restart', '--', name)],
    enable: [systemctl('disable', '--', unit.Id ?? name)],
    ...(enabled.length > 0 && { disable: [systemctl('enable', '--', ...enabled)] }),
    mask: [systemctl('unmask', '--', name)],
    'mask until reboot': commandsFor(systemctl, 'unmask until reboot', name, unit),
    unmask: mask,
    'unmask until reboot': mask,
  };
}

export const systemd = (ask: Ask, scope = systemScope(ask)): ServiceManager => ({
  async status(key) {
    const unit = await scope.unit(key);
    return {
      state: stateOf(unit),
      boot: bootOf(unit),
      detail: [unit.ActiveState, unit.SubState, unit.UnitFileState].filter(Boolean).join(', '),
      revivals: Number(unit.NRestarts ?? 0),
      canReload: unit.CanReload === 'yes' || isOutdated(unit),
      triggers: unit.triggers.map((each) => ({
        name: each.Id ?? '',
        isActive: isActive(each),
        isEnabled: isEnabled(each),
      })),
    };
  },
  async log(key) {
    const name = (await scope.unit(key)).Id ?? key;
    const argv = ['journalctl', '--no-pager', '--quiet', '--lines=12', '--output=cat', ...scope.logOf(name)];
    return (await ask({ probe: query, key: JSON.stringify(argv) })).stdout.trim();
  },
  async operations(actions, key, settleSeconds) {
    const systemctl = systemctlOf(scope);
    const unit = await scope.unit(key);
    // An alias, such as sshd for ssh, is a link that goes when its unit is disabled.
    const name = unit.Id === undefined || unit.Id === `${key}.service` ? key : unit.Id;
    const wasUp = stateOf(unit) === 'running' || unit.triggers.some(isActive);
    const service = { name: unit.Id ?? name, wasUp, opposites: oppositesFor(systemctl, name, unit) };
    const settle = actions.some(bringsUp) ? (settleSeconds ?? settlingSeconds(unit)) : 0;
    // Always reload before a start, because NeedDaemonReload misses a drop-in whose folder is new.
    const rereads = actions.some(bringsUp) || isOutdated(unit);
    const commands = [
      ...(rereads ? [systemctl('daemon-reload')] : []),
      ...actions.flatMap((action) =>
        withReversal(commandsFor(systemctl, action, name, unit), action, service),
      ),
    ];
    return [
      ...(await scope.complete(commands, actions)),
      ...(settle > 0 ? [run('sleep', String(settle))] : []),
    ];
  },
  rereadDefinitions: () => [systemctlOf(scope)('daemon-reload')],
  definitionCaches: UNIT_CACHES,
});
