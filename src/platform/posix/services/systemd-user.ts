// A user's own systemd. It only answers its user, and it may not be running.
import type { Command, RunCommand } from '../../api/operation.js';
import { HostError } from '../../api/probe.js';
import { bringsUp, type UserAccess } from '../../api/services.js';
import type { Scope } from './systemd.js';
import { blocksOf, namesIn, PROPERTIES, type Properties, type Unit } from './systemd-units.js';

export function userScope({ account: { name: runAs, uid }, inspect, exists }: UserAccess): Scope {
  const runtime = `/run/user/${uid}`;
  const isRunning = (): Promise<boolean> => exists(`${runtime}/systemd/private`);
  // With SYSTEMD_OFFLINE, systemctl reads and changes the links itself.
  const contextOf = (isOffline: boolean): Pick<Command, 'runAs' | 'env'> => ({
    runAs,
    env: { XDG_RUNTIME_DIR: runtime, LC_ALL: 'C', ...(isOffline && { SYSTEMD_OFFLINE: '1' }) },
  });

  async function show(names: readonly string[]): Promise<Properties[]> {
    const command = ['systemctl', '--user', 'show', `--property=${PROPERTIES.join()}`, '--', ...names];
    const { exitCode, stdout, stderr } = await inspect({ command, ...contextOf(false) });
    if (exitCode !== 0)
      throw new HostError(`systemctl --user failed for ${runAs}: ${stderr.trim().slice(-1000)}`);
    return blocksOf(stdout);
  }

  async function unitOnDisk(name: string): Promise<Unit> {
    const command = ['systemctl', '--user', 'is-enabled', '--', name];
    const { stdout, stderr } = await inspect({ command, ...contextOf(true) });
    const UnitFileState = stdout.trim();
    const isMissing = UnitFileState === 'not-found' || stderr.includes('No such file');
    if (UnitFileState === '' && !isMissing)
      throw new HostError(`systemctl --user failed for ${runAs}: ${stderr.trim().slice(-1000)}`);
    const Id = /\.(?:service|socket|timer|path|mount|automount|target|slice)$/.test(name)
      ? name
      : `${name}.service`;
    return {
      Id,
      LoadState: isMissing ? 'not-found' : 'loaded',
      ActiveState: 'inactive',
      UnitFileState,
      triggers: [],
    };
  }

  return {
    options: ['--user'],
    async unit(name) {
      if (!(await isRunning())) return unitOnDisk(name);
      const [unit] = await show([name]);
      return { ...unit, triggers: unit?.TriggeredBy ? await show(namesIn(unit.TriggeredBy)) : [] };
    },
    logOf: (name) => [`_UID=${uid}`, `_SYSTEMD_USER_UNIT=${name}`, '+', `_UID=${uid}`, `USER_UNIT=${name}`],
    async complete(commands, actions) {
      const [runs, starts] = [await isRunning(), actions.some(bringsUp)];
      const context = contextOf(!runs && !starts);
      const inContext = (command: Command | undefined): Command | undefined =>
        command && { ...command, ...context };
      const start: RunCommand = {
        kind: 'run',
        command: ['systemctl', '--no-ask-password', 'start', `user@${uid}.service`],
      };
      return [
        ...(!runs && starts ? [start] : []),
        ...commands.map((command) => ({
          ...command,
          ...context,
          undo: inContext(command.undo),
          replay: inContext(command.replay),
          lastResort: inContext(command.lastResort),
          subject: command.subject && `${command.subject} of ${runAs}`,
        })),
      ];
    },
  };
}
