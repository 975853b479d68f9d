import { z } from 'zod';
import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { Command } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath, accountName, plainText } from '../../api/arguments.js';
import { pathKey } from '../../api/things.js';

const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), plainText);

export const placeArguments = z.strictObject({
  dir: absolutePath
    .transform(pathKey)
    .optional()
    .describe("A project's directory. Without it, the global packages are meant."),
  user: accountName.optional().describe('The user to run npm as.'),
  env: z
    .union([variables, z.array(variables)])
    .optional()
    .describe('Environment variables, as a map or a list of maps.'),
});

export type Place = z.output<typeof placeArguments>;

const QUIET = { npm_config_update_notifier: 'false', npm_config_fund: 'false', npm_config_audit: 'false' };

/** Without `--prefix`, npm would look for a project in the directories above. */
export const npm = (
  { dir, user, env = [] }: Place,
  words: readonly string[],
  more: Command['env'] = {},
): Command => ({
  command: ['npm', dir === undefined ? '--global' : `--prefix=${dir}`, ...words],
  runAs: user,
  cwd: dir,
  env: { ...QUIET, ...Object.fromEntries([env].flat().flatMap((map) => Object.entries(map))), ...more },
});

const NOT_FOUND = 127;

const LISTING = z.object({
  dependencies: z.record(z.string(), z.object({ version: z.string().optional() })).optional(),
  error: z.object({ code: z.string().optional() }).optional(),
});

/** The version of each package at the top of the place, by name. */
export async function installedIn(place: Place, host: Host): Promise<ReadonlyMap<string, string>> {
  // A check must not write, and npm would create its cache directory and a log.
  const command = npm(place, ['ls', '--json', '--depth=0', '--logs-max=0', '--cache=/dev/null']);
  const { exitCode, stdout, stderr } = await host.inspect(command);
  // npm also fails for a project that lacks a dependency, and for a global directory that it has yet to create.
  const listing = stdout.startsWith('{') ? LISTING.parse(JSON.parse(stdout)) : undefined;
  if (listing && [undefined, 'ELSPROBLEMS', 'ENOENT'].includes(listing.error?.code))
    return new Map(
      Object.entries(listing.dependencies ?? {}).flatMap(([name, { version }]) =>
        version ? [[name, version] as const] : [],
      ),
    );
  await requirePlace(host, command);
  if (exitCode === NOT_FOUND) await requireProgram(host, 'npm');
  throw new HostError(`npm ls failed: ${stderr.trim().slice(-1000)}`);
}
