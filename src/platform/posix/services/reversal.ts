import type { Command, Reversal, RunCommand } from '../../api/operation.js';
import type { ServiceAction } from '../../api/services.js';
import { quoteAll } from '../quote.js';

/** For each action, the commands that give a service back what that action took, whatever state they find it in. */
export type Opposites = Readonly<Partial<Record<ServiceAction, readonly RunCommand[]>>>;

/** One command that runs these in turn, up to the first that fails. */
export function asOne(commands: readonly RunCommand[]): RunCommand {
  const texts = commands.map(({ command, succeedsWith }) => {
    const text = typeof command === 'string' ? command : quoteAll(command);
    return succeedsWith ? `{ ${text} || :; }` : text;
  });
  return { kind: 'run', command: texts.join(' && '), umask: commands[0]?.umask, cwd: commands[0]?.cwd };
}

/**
 * What an action turned on is turned off before the old files are back, so that it stops as it was started. What was
 * on before is brought up afterwards, on the old files.
 */
function reversalOf(action: ServiceAction, wasUp: boolean, opposites: Opposites): Reversal {
  const of = (key: ServiceAction): Command | undefined => opposites[key] && asOne(opposites[key]);
  if (action === 'stop') return { subject: 'state', replay: of('stop') };
  if (action === 'disable') return { subject: 'boot', replay: of('disable') };
  if (action === 'enable') return { subject: 'boot', undo: of('enable') };
  if (action.includes('mask')) return { subject: 'mask', undo: of(action) };
  // A stop or a reload may leave loaded what the new file added, such as a firewall's rules.
  if (!wasUp) return { subject: 'state', undo: of('start'), lastResort: of('restart') };
  if (action === 'reload') return { subject: 'state', replay: of('reload'), lastResort: of('restart') };
  return { subject: 'state', replay: of('restart') };
}

/** Adds to the commands of one action how a revert timer takes that action back. */
export function withReversal(
  commands: readonly RunCommand[],
  action: ServiceAction,
  service: { readonly name: string; readonly wasUp: boolean; readonly opposites: Opposites },
): RunCommand[] {
  const reversal = reversalOf(action, service.wasUp, service.opposites);
  const subject = `${reversal.subject ?? ''} of the service ${service.name}`;
  // An undo on the first command keeps the others from being replayed. A replay must have the last word.
  const carrier = reversal.undo ? 0 : commands.length - 1;
  return commands.map((command, index) => ({ ...command, ...(index === carrier && reversal), subject }));
}
