import { z } from 'zod';
import { ArgumentError, defineState } from '../../api/state.js';
import { heldPackages, installedPackage } from './things.js';
import { usedPath } from '../../api/things.js';
import { listArguments, installOptionsOf } from './arguments.js';
import { checkRequest, type InstallRequest } from './installation.js';
import { checkReinstall } from './reinstall.js';
import { joinRequests } from './batch.js';
import { cacheFoldersOf, checkSources, prepareSources } from './sources.js';
import { packageList, versionConstraint, desiredPackagesOf, type DesiredPackage } from './desired.js';

const holdArguments = {
  hold: z.boolean().optional().describe('Hold the packages afterwards, or with `false` release them.'),
  update_holds: z.boolean().optional().describe('Move a package though it is held, and hold it again.'),
  skip_suggestions: z.boolean().optional().describe('For Salt trees. tssh offers no other names either way.'),
};

const fileMap = z.record(z.string(), z.string().min(1));

export const pkgInstalled = defineState({
  name: 'pkg.installed',
  summary: "Packages are installed, in a version that fits by the package manager's own rules.",
  example: 'web packages:\n  pkg.installed:\n    - pkgs:\n        - curl\n        - nginx: 1.22*\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'files-and-commands',
  schema: z.strictObject({
    name: z.string().describe('The package, or `name=version`. With rpm, also `name-version`.'),
    version: versionConstraint.describe(
      'A version, a glob, a comparison or `latest`. An epoch or a release counts only if it is written.',
    ),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    sources: z
      .array(fileMap)
      .optional()
      .describe('Package files instead, each `name: file`: of the state tree, a URL, or a path on the host.'),
    source_hash: z
      .string()
      .optional()
      .describe('`sha256=HEX` of that file, or a file or URL that lists hashes.'),
    allow_updates: z.boolean().optional().describe('A version newer than the one named fits too.'),
    ignore_epoch: z.boolean().optional().describe('An epoch does not count even where it is written.'),
    reinstall: z.boolean().optional().describe('Install them again on every run, even if they are right.'),
    ...holdArguments,
    ...listArguments,
  }),
  async prepare(args, tree) {
    const { sources, pkgs, version, source_hash: hash } = args;
    if (sources && (pkgs ?? version ?? args.allow_updates))
      throw new ArgumentError(
        'sources',
        '"sources" says which packages and versions. Leave out "pkgs", "version" and "allow_updates".',
      );
    if (hash !== undefined && !sources)
      throw new ArgumentError('source_hash', '"source_hash" is for "sources".');
    if (sources && args.reinstall) throw new ArgumentError('reinstall', '"reinstall" is not for "sources".');
    const desiredPackages = sources ? [] : desiredPackagesOf(args).map((desired) => loosened(desired, args));
    const request: InstallRequest = {
      desiredPackages,
      options: installOptionsOf(args),
      hold: args.hold,
      updateHolds: args.update_holds,
    };
    return {
      request,
      reinstall: args.reinstall,
      sources: sources && (await prepareSources(sources, hash, tree)),
    };
  },
  owns: ({ request, sources }) => [
    ...(sources ?? request.desiredPackages).map((each) => installedPackage(each, request.hold)),
    ...cacheFoldersOf(sources).map(usedPath),
  ],
  check: ({ request, sources, reinstall }, host) =>
    sources
      ? checkSources(sources, request, host)
      : (reinstall ? checkReinstall : checkRequest)(request, host),
  join: (steps, host) =>
    steps.some(({ reinstall }) => reinstall)
      ? Promise.resolve(undefined)
      : joinRequests(
          steps.map(({ request }) => request),
          host,
        ),
});

function loosened(
  desired: DesiredPackage,
  args: { allow_updates?: boolean; ignore_epoch?: boolean },
): DesiredPackage {
  const written = args.ignore_epoch ? desired.version?.replace(/\d+:/g, '') : desired.version;
  const isExact = written !== undefined && /^\w[^*?,]*$/.test(written);
  return args.allow_updates && isExact
    ? { ...desired, version: `>=${written}`, first: written }
    : { ...desired, version: written };
}

export const pkgLatest = defineState({
  name: 'pkg.latest',
  summary: 'Packages are installed in the newest version that the package manager would take.',
  example: 'tzdata:\n  pkg.latest:\n    - cache_valid_time: 6h\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The package.'),
    pkgs: packageList.optional().describe('Several packages instead.'),
    only_upgrade: z.boolean().optional().describe('Leave out those that are not installed.'),
    ...holdArguments,
    ...listArguments,
  }),
  prepare(args): InstallRequest {
    const desiredPackages = desiredPackagesOf(args).map((desired) => ({ ...desired, latest: true }));
    if (desiredPackages.some(({ version }) => version !== undefined))
      throw new ArgumentError(args.pkgs ? 'pkgs' : 'name', 'pkg.latest takes no version. Use pkg.installed.');
    const { hold, update_holds: updateHolds, only_upgrade: onlyUpgrade } = args;
    return { desiredPackages, options: installOptionsOf(args), hold, updateHolds, onlyUpgrade };
  },
  owns: ({ desiredPackages, hold, onlyUpgrade }) =>
    onlyUpgrade
      ? heldPackages(desiredPackages, hold)
      : desiredPackages.map((each) => installedPackage(each, hold)),
  check: checkRequest,
});
