import type { RunCommand } from '../../api/operation.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import {
  bringsUp,
  type MaskAction,
  type ServiceAction,
  type ServiceManager,
  type ServiceStatus,
} from '../../api/services.js';
import { stripComments } from '../../shell/strip-comments.js';
import { quote, quoteAll } from '../quote.js';
import functions from './init-scripts.sh';
import { withReversal, type Opposites } from './reversal.js';

export type ScriptAction = Exclude<ServiceAction, MaskAction>;

/** What differs between the managers that run scripts in /etc/init.d. */
export interface InitSystem {
  readonly name: 'openrc' | 'sysvinit';
  stateOf(exitCode: number, output: string): ServiceStatus['state'];
  commands(action: ScriptAction, name: string, status: ServiceStatus, ask: Ask): Promise<RunCommand[]>;
}

const log: Probe<string> = {
  script: (names) =>
    [stripComments(functions), ...names.map((name) => `tssh_init_log ${quote(name)}; tssh_field`)].join('\n'),
  parse: ({ fields }, names) => names.map((_, index) => String(fields[index] ?? '').trim()),
};

const statusProbe = (system: InitSystem): Probe<ServiceStatus> => ({
  script: (names) => `${stripComments(functions)}\ntssh_init_scripts ${quoteAll([system.name, ...names])}`,
  parse: ({ fields }, names) =>
    names.map((_, index) => {
      const [code, output = '', enabled, reloads] = fields.slice(4 * index, 4 * index + 4).map(String);
      if (code === 'unmanaged')
        throw new HostError(
          'tssh manages services with systemd, OpenRC or SysV init. This host has none of them.',
        );
      return {
        state: code === 'missing' ? code : system.stateOf(Number(code), output),
        boot: enabled ? 'enabled' : 'disabled',
        detail:
          output
            .replace(/^[\s*]+/, '')
            .split('\n', 1)[0]
            ?.slice(0, 200) || `"status" gave exit ${code ?? ''}`,
        revivals: 0,
        canReload: Boolean(reloads),
      };
    }),
});

const isScriptAction = (action: ServiceAction): action is ScriptAction => !action.includes('mask');

async function oppositesFor(
  actions: readonly ScriptAction[],
  commandsOf: (action: ScriptAction) => Promise<RunCommand[]>,
): Promise<Opposites> {
  // Building the commands for the boot setting reads the host, so they are built only when it changes.
  const setsBoot = actions.includes('enable') || actions.includes('disable');
  return {
    start: await commandsOf('stop'),
    stop: await commandsOf('start'),
    restart: await commandsOf('restart'),
    reload: await commandsOf('reload'),
    ...(setsBoot && { enable: await commandsOf('disable'), disable: await commandsOf('enable') }),
  };
}

export function scriptManager(system: InitSystem): (ask: Ask) => ServiceManager {
  const probe = statusProbe(system);
  return (ask) => ({
    status: (key) => ask({ probe, key }),
    log: (key) => ask({ probe: log, key }),
    async operations(actions, name, settleSeconds = 1) {
      if (!actions.every(isScriptAction))
        throw new HostError('Only systemd can mask a service. Use service.dead with "enable: false".');
      const status = await ask({ probe, key: name });
      const opposites = await oppositesFor(actions, (action) =>
        system.commands(action, name, { ...status, state: 'running', detail: '' }, ask),
      );
      const service = { name, wasUp: status.state === 'running', opposites };
      const commands = await Promise.all(
        actions.map(async (action) =>
          withReversal(await system.commands(action, name, status, ask), action, service),
        ),
      );
      const settle: RunCommand = { kind: 'run', command: ['sleep', String(settleSeconds)] };
      return [...commands.flat(), ...(actions.some(bringsUp) && settleSeconds > 0 ? [settle] : [])];
    },
    rereadDefinitions: () => [],
  });
}
