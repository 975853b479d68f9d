import type { RunCommand } from '../../api/operation.js';
import { HostError, type Ask } from '../../api/probe.js';
import { program } from '../commands/inspection.js';
import { scriptManager } from './init-scripts.js';

/** A daemon gets the environment that it would at boot, and not the login's. */
const AS_AT_BOOT = ['env', '-i', 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'];

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command, cwd: '/', umask: 0o022 });

async function bootCommands(action: 'enable' | 'disable', name: string, ask: Ask): Promise<RunCommand[]> {
  const [debian, redHat] = await Promise.all(
    ['update-rc.d', 'chkconfig'].map((key) => ask({ probe: program, key })),
  );
  if (debian) return [run('update-rc.d', name, 'defaults'), run('update-rc.d', name, action)];
  if (redHat)
    return [run('chkconfig', '--add', name), run('chkconfig', name, action === 'enable' ? 'on' : 'off')];
  throw new HostError(`Cannot ${action} ${name}: the host has neither "update-rc.d" nor "chkconfig".`);
}

export const sysvinit = scriptManager({
  name: 'sysvinit',
  // The exit codes are those of the LSB. A script without a "status" action prints its usage, with any code.
  stateOf(exitCode, output) {
    if (exitCode > 3 || /^\W*usage\b/im.test(output)) return 'unknown';
    return exitCode === 0 ? 'running' : 'stopped';
  },
  async commands(action, name, _, ask) {
    if (action === 'enable' || action === 'disable') return bootCommands(action, name, ask);
    return [{ ...run(...AS_AT_BOOT, `/etc/init.d/${name}`, action), label: `/etc/init.d/${name} ${action}` }];
  },
});
