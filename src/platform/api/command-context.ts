import type { Host } from './host.js';
import type { CommandContext } from './operation.js';
import { HostError } from './probe.js';

/** Throws unless the command's working directory and `runAs` user exist. */
export async function requirePlace(host: Host, { cwd, runAs }: CommandContext): Promise<void> {
  const [hasDirectory, user] = await Promise.all([
    cwd === undefined || host.exists(cwd),
    runAs && host.user(runAs),
  ]);
  if (!hasDirectory)
    throw new HostError(`The working directory ${cwd ?? ''} does not exist. Create it in an earlier step.`);
  if (user === null)
    throw new HostError(`The host has no user "${runAs ?? ''}". Create it in an earlier step.`);
}

/** Throws unless a command could start in this context. */
export async function requireContext(host: Host, context: CommandContext): Promise<void> {
  const { runAs, shell } = context;
  const place = requirePlace(host, context);
  const trying =
    (runAs ?? shell) === undefined ? undefined : host.inspect({ runAs, shell, command: 'exit 0' });
  // Wait for both, so that no query is left in flight. A missing user or directory is the clearer error.
  await Promise.allSettled([place, trying]);
  await place;
  const trial = await trying;
  if (trial && trial.exitCode !== 0)
    throw new HostError(trial.stderr.trim() || 'No shell could be started for the command.');
}

/** Throws, naming the program, unless the host has it. */
export async function requireProgram(host: Host, name: string, usualPackage = name): Promise<void> {
  if (await host.hasProgram(name)) return;
  throw new HostError(`The host has no "${name}". Install ${usualPackage} in an earlier step.`);
}
