import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { lineEntries } from './apt-entries.js';
import { presentThing, type Thing } from '../../api/things.js';
import { apkAbsent, apkManaged, prepareApkKey } from './apk.js';
import { aptAbsent, aptManaged } from './apt.js';
import {
  managedSchema,
  namingArguments,
  ppaOf,
  refuseForeign,
  settingsIn,
  type Repository,
} from './arguments.js';
import { keyId, prepareKey } from './key.js';
import { pacmanAbsent, pacmanManaged } from './pacman.js';
import { allParts, type Parts } from './parts.js';
import { rpmAbsent, rpmManaged } from './rpm.js';

const MANAGED = {
  apt: aptManaged,
  dnf: rpmManaged,
  yum: rpmManaged,
  zypper: rpmManaged,
  pacman: pacmanManaged,
  apk: apkManaged,
};
const ABSENT = { dnf: rpmAbsent, yum: rpmAbsent, zypper: rpmAbsent, pacman: pacmanAbsent, apk: apkAbsent };

function absentParts(args: Parameters<typeof aptAbsent>[0], host: Host): Promise<Parts> {
  const { name } = host.packages();
  return name === 'apt' ? aptAbsent(args, host) : ABSENT[name](args.name, host);
}

/**
 * The files among a repository's parts, for its `paths`. Finding them may download the signing key, so it is only
 * done when the `cleaned` directory is one where package managers have their files.
 */
async function pathsOf(read: () => Promise<Parts>, host: Host, cleaned?: string): Promise<string[]> {
  if (cleaned === undefined || !/^\/(?:etc|usr\/share)\b/.test(cleaned)) return [];
  return (await read()).map(([place]) => place).filter((place) => host.paths.isAbsolute(place));
}

/** A repository's key: its PPA, its id, or its apt line without options and components. */
function identify({ name, ppa, dist }: { name: string; ppa?: string; dist?: string }): {
  key: string;
  components: readonly string[];
} {
  const [line] = ppa === undefined ? lineEntries(name) : [];
  if (!line) return { key: ppa === undefined ? name : `ppa:${ppa}`, components: [] };
  return {
    key: `${line.type} ${line.uri.replace(/\/$/, '')} ${dist ?? line.suite}`,
    components: line.components,
  };
}

const componentWants = (components: readonly string[], wanted: boolean): Thing['wants'] =>
  Object.fromEntries(components.map((component) => [`component ${component}`, wanted]));

function managedThing(repository: Repository): Thing {
  const { name, ppa, file, comps, enabled, baseurl } = repository;
  const { key, components: written } = identify(repository);
  const components = comps ?? written;
  const removal = {
    function: 'pkgrepo.absent',
    args: { name: ppa === undefined && key !== name ? [key, ...components].join(' ') : key },
  };
  return {
    ...presentThing('repository', key, removal, { enabled, baseurl, ...componentWants(components, true) }),
    paths: async (host, cleaned) => [
      ...(file === undefined ? [] : [file]),
      ...(await pathsOf(() => MANAGED[host.packages().name](repository, host), host, cleaned)),
    ],
  };
}

function absentRepository(args: Parameters<typeof absentParts>[0]): Thing {
  const { key, components } = identify(args);
  return {
    kind: 'repository',
    key,
    wants: components.length > 0 ? componentWants(components, false) : { present: false },
    paths: (host, cleaned) =>
      pathsOf(() => absentParts(args, host), host, cleaned).catch((error: unknown) => {
        // The step reports this error itself. It has nothing to protect, so the error need not stop a `clean` too.
        if (error instanceof HostError) return [];
        throw error;
      }),
  };
}

export const pkgrepoManaged = defineState({
  name: 'pkgrepo.managed',
  summary: 'The package manager knows a repository, and trusts its signing key.',
  example: `shop repository:
  pkgrepo.managed:
    - name: deb [signed-by=/etc/apt/keyrings/shop.gpg] https://packages.example.org/debian stable main
    - file: /etc/apt/sources.list.d/shop.list
    - key_url: https://packages.example.org/key.asc
`,
  platforms: ['posix'],
  feature: 'packages',
  effects: 'files-and-commands',
  schema: managedSchema,
  async prepare(args, tree): Promise<Repository> {
    const { enabled, disabled, gpgkey, humanname, comments } = args;
    if (enabled !== undefined && enabled === disabled)
      throw new ArgumentError('disabled', '"enabled" and "disabled" contradict each other. Leave one out.');
    if (args.clean_file && args.file === undefined)
      throw new ArgumentError('clean_file', '"clean_file" needs a "file".');
    const ppa = ppaOf(args);
    const family = tree.facts?.os_family;
    // Only dnf fetches `gpgkey` itself, so elsewhere tssh treats it as `key_url`. The exception is a value with a
    // variable or several URLs on SUSE, which is left for zypper to expand.
    const isKeyUrl =
      family !== undefined &&
      family !== 'RedHat' &&
      gpgkey !== undefined &&
      !(family === 'Suse' && /[ $]/.test(gpgkey));
    const keyUrl = args.key_url ?? (isKeyUrl ? gpgkey : undefined);
    return {
      ...args,
      ppa,
      enabled: enabled ?? !disabled,
      comment: family === 'RedHat' || family === 'Suse' ? comments : (comments ?? humanname),
      gpgkey: isKeyUrl ? undefined : gpgkey,
      ...(family === 'Alpine'
        ? { apkKey: keyUrl === undefined ? undefined : await prepareApkKey(keyUrl, tree) }
        : { key: await prepareKey({ ...args, key_url: keyUrl }, ppa, tree) }),
      settings: settingsIn(args),
    };
  },
  owns: (repository) => [managedThing(repository)],
  check(repository, host) {
    const manager = host.packages();
    refuseForeign(repository, manager.name);
    const { refresh = repository.refresh_db ?? true, gpgautoimport, lock_timeout: lockWaitMs } = repository;
    if (gpgautoimport && !refresh)
      throw new HostError('"gpgautoimport" takes the key during a refresh. Leave out "refresh: false".');
    const messages = {
      because: 'the repository is as described',
      todo: 'set up the repository',
      done: 'set up the repository',
    };
    const refreshing = manager.refresh({
      lockWaitMs,
      trustKeyOf: gpgautoimport ? repository.name : undefined,
    });
    return allParts(
      host,
      (now) => MANAGED[manager.name](repository, now),
      messages,
      refresh ? refreshing : undefined,
    );
  },
});

export const pkgrepoAbsent = defineState({
  name: 'pkgrepo.absent',
  summary: 'The package manager does not know a repository. A key file that tssh named for it goes too.',
  example: 'deb https://packages.example.org/debian oldstable main: pkgrepo.absent\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'files-and-commands',
  schema: z.strictObject({
    ...namingArguments,
    keyid: keyId.optional().describe('For apt: a key to stop trusting.'),
    refresh: z.boolean().default(false).describe('Refresh the package lists after a change.'),
  }),
  prepare: (args) => ({ ...args, ppa: ppaOf(args) }),
  pruning: { takes: [] },
  owns: (args) => [absentRepository(args)],
  check(args, host) {
    const manager = host.packages();
    const { name } = manager;
    refuseForeign(args, name);
    if (name !== 'apt' && args.keyid !== undefined)
      throw new HostError(`"keyid" is for apt, and this host uses ${name}.`);
    const messages = {
      because: 'the repository is not there',
      todo: 'remove the repository',
      done: 'removed the repository',
    };
    const refresh = args.refresh ? manager.refresh({ lockWaitMs: args.lock_timeout }) : undefined;
    return allParts(host, (now) => absentParts(args, now), messages, refresh);
  },
});
