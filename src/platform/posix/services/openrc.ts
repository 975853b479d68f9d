import type { RunCommand } from '../../api/operation.js';
import type { ServiceStatus } from '../../api/services.js';
import { scriptManager } from './init-scripts.js';

/** The exit codes of `rc-service NAME status`. 1 and 2 come from LSB scripts, for a stale pid or lock file. */
const STATES: Readonly<Record<number, ServiceStatus['state']>> = {
  0: 'running',
  1: 'stopped',
  2: 'stopped',
  3: 'stopped',
};
const CRASHED = /\bcrashed\b/;

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command, cwd: '/' });

export const openrc = scriptManager({
  name: 'openrc',
  stateOf: (exitCode) => STATES[exitCode] ?? 'unsettled',
  commands(action, name, { state, detail }) {
    if (action === 'enable') return Promise.resolve([run('rc-update', 'add', name, 'default')]);
    // It exits 1 for each runlevel that the service was not in.
    if (action === 'disable')
      return Promise.resolve([{ ...run('rc-update', '--all', 'delete', name), succeedsWith: [0, 1] }]);
    // OpenRC answers "already started" for a daemon that has died, until `zap` resets its state.
    const dead = state === 'stopped' || CRASHED.test(detail);
    const forget = dead ? [run('rc-service', name, 'zap')] : [];
    return Promise.resolve([...forget, run('rc-service', name, action)]);
  },
});
