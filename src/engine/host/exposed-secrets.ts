import type { Command } from '../../platform/api/operation.js';
import type { Masker } from '../../secrets/index.js';

/**
 * Returns a listener for a host's commands. It warns, once for each program, where a secret is among the arguments.
 * Text for a shell travels on standard input, and tssh cannot tell what the shell then does with it.
 */
export function warnOfExposedSecrets(
  secrets: Masker,
  warn: (message: string) => void,
): (command: Command) => void {
  const warned = new Set<string>();
  return ({ command, script, starts = [] }) => {
    if (secrets.isIdle) return;
    const own = typeof command === 'string' ? [] : command;
    for (const [program = '', ...args] of [script ? [script.name, command].flat() : own, starts]) {
      if (warned.has(program) || !args.some((word) => secrets.holdsSecret(word))) continue;
      warned.add(program);
      warn(
        `A secret is among the arguments of ${program}. While that runs, other users of the host can see it in the process list.`,
      );
    }
  };
}
