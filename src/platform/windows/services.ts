import { HostError, type Ask } from '../api/probe.js';
import { bringsUp, type ServiceAction, type ServiceManager, type ServiceStatus } from '../api/services.js';
import { callWith } from './calls.js';
import { routine } from './commands/launch.js';
import { probeOf } from './probing.js';

const ACTIONS: readonly ServiceAction[] = ['start', 'stop', 'restart', 'enable', 'disable'];
const STATES: Readonly<Record<string, ServiceStatus['state']>> = {
  '': 'missing',
  Running: 'running',
  Stopped: 'stopped',
};
const BOOTS: Readonly<Record<string, ServiceStatus['boot']>> = {
  Automatic: 'enabled',
  Boot: 'fixed',
  System: 'fixed',
};

const status = probeOf(
  (names) => callWith('Send-Services', names),
  (field): ServiceStatus => {
    const [, state = '', start = ''] = /^([A-Z]\w+) ([A-Z]\w+)$/.exec(field.toString()) ?? [];
    return {
      state: STATES[state] ?? 'unsettled',
      boot: BOOTS[start] ?? 'disabled',
      detail: `${state}, startup type ${start}`,
      revivals: 0,
      canReload: false,
    };
  },
);

export const services = (ask: Ask): ServiceManager => ({
  status: (key) => ask({ probe: status, key }),
  log: () => Promise.resolve(''),
  operations(actions, name, settleSeconds = 1) {
    const lacking = actions.find((action) => !ACTIONS.includes(action));
    if (lacking) return Promise.reject(new HostError(`Windows cannot ${lacking} a service.`));
    return Promise.resolve(
      actions.map((action) => {
        const settleMs = bringsUp(action) ? Math.round(settleSeconds * 1000) : 0;
        return routine(
          `${action} the service ${name}`,
          'Invoke-ServiceAction',
          action,
          name,
          String(settleMs),
        );
      }),
    );
  },
  rereadDefinitions: () => [],
});
