import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Terms } from '../../../platform/api/packages.js';
import { HostError } from '../../../platform/api/probe.js';
import { duration } from '../../../input/schema/duration.js';

const repositories = z.string().regex(/^[\w*][\w*.,:=/+@ -]*$/, 'must be the name of a repository');

export const lockTimeout = duration
  .optional()
  .describe("How long to wait for another process's lock on the packages. Without it, 5 minutes.");

/** The arguments of every function that reads the package lists. */
export const listArguments = {
  refresh: z
    .boolean()
    .optional()
    .describe('`false` never refreshes the package lists. `true` also does it to look for newer versions.'),
  cache_valid_time: duration.optional().describe('Do not refresh lists that tssh refreshed this recently.'),
  fromrepo: repositories
    .optional()
    .describe('The repository to take packages from; for apt its release, for apk its tag.'),
  enablerepo: repositories.optional().describe('For dnf and yum: repositories to switch on for this step.'),
  disablerepo: repositories.optional().describe('For dnf and yum: repositories to leave out for this step.'),
  install_recommends: z
    .boolean()
    .optional()
    .describe("Whether recommended packages come too. Without it, the host's default."),
  skip_verify: z.boolean().optional().describe('Install packages whose signature cannot be checked.'),
  lock_timeout: lockTimeout,
};

/** How to run the package manager, and when to refresh its lists. */
export interface InstallOptions extends Terms {
  readonly refresh?: boolean;
  readonly validMs?: number;
  /** Fail if any repository cannot be refreshed. By default, the install is still tried. */
  readonly needsAllRepositories?: boolean;
}

export const installOptionsOf = (args: z.output<z.ZodObject<typeof listArguments>>): InstallOptions => ({
  refresh: args.refresh,
  validMs: args.cache_valid_time,
  from: args.fromrepo,
  enable: args.enablerepo,
  disable: args.disablerepo,
  recommends: args.install_recommends,
  skipVerify: args.skip_verify,
  lockWaitMs: args.lock_timeout,
});

/** Throws unless the step runs as root and the host's package manager supports these options. */
export function requireAble(host: Host, { enable, disable }: Terms = {}): void {
  const { name } = host.packages();
  if (host.identity.uid !== 0)
    throw new HostError(`Only root can run ${name}. Set "sudo: true" for this host.`);
  if ((enable ?? disable) !== undefined && name !== 'dnf' && name !== 'yum')
    throw new HostError(`"enablerepo" and "disablerepo" are for dnf and yum, and this host has ${name}.`);
}
