import type { Host } from './host.js';
import type { CommandContext } from './operation.js';
import { HostError } from './probe.js';

/** Throws unless a command could start in this context. */
export async function requireContext(host: Host, { cwd, runAs }: CommandContext): Promise<void> {
  const [hasDirectory, user] = await Promise.all([
    cwd === undefined || host.exists(cwd),
    runAs && host.user(runAs),
  ]);
  if (!hasDirectory)
    throw new HostError(`The working directory ${cwd ?? ''} does not exist. Create it in an earlier step.`);
  if (user === null)
    throw new HostError(`The host has no user "${runAs ?? ''}". Create it in an earlier step.`);
}
