// The `salt[...]` functions that read the host's accounts, packages, services and environment.
import { packagesOf, whyLacking } from '../../platform/posix/systems.js';
import type { ServiceStatus } from '../../platform/api/services.js';
import type { VersionOrder } from '../../platform/api/versions.js';
import { defineFunction, PyDict, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { NeedsFacts, connectedHost, type Minion } from '../minion.js';

const dictOf = (fields: Record<string, PyValue>): PyDict => new PyDict(Object.entries(fields));

export function accountFunctions(minion: Minion): PyFunction[] {
  const groupsOf = async (caller: string, user: PyValue): Promise<string[]> => {
    const { stdout } = await connectedHost(minion, caller).query(['id', '-Gn', '--', str(user)]);
    return stdout.split(/\s+/).filter(Boolean).sort();
  };
  return [
    defineFunction('user.info', ['name'], async ([wanted]) => {
      const [user, groups] = await Promise.all([
        connectedHost(minion, 'user.info').user(str(wanted)),
        groupsOf('user.info', wanted),
      ]);
      if (!user) return new PyDict();
      const { name, uid, gid, home, shell, fullName } = user;
      const [fullname = '', roomnumber = '', workphone = '', homephone = '', other = ''] =
        fullName.split(',');
      return dictOf({
        gid,
        groups,
        home,
        name,
        passwd: 'x',
        shell,
        uid,
        fullname,
        roomnumber,
        workphone,
        homephone,
        other,
      });
    }),
    defineFunction('user.list_groups', ['name'], ([name]) => groupsOf('user.list_groups', name)),
    defineFunction('user.primary_group', ['name'], async ([name]) => {
      const host = connectedHost(minion, 'user.primary_group');
      const user = await host.user(str(name));
      return (user && (await host.group(String(user.gid)))?.name) ?? null;
    }),
    defineFunction('group.info', ['name'], async ([name]) => {
      const group = await connectedHost(minion, 'group.info').group(str(name));
      return dictOf(
        group ? { name: group.name, passwd: 'x', gid: group.gid, members: [...group.members] } : {},
      );
    }),
  ];
}

export function packageFunctions(minion: Minion): PyFunction[] {
  const versions = async (caller: string): Promise<PyDict> => {
    const installed = [...(await connectedHost(minion, caller).packages().installed())];
    return new PyDict(
      installed.flatMap(([name, { version, broken }]) => (broken ? [] : [[name, version] as const])),
    );
  };
  /** Defines a function that returns one result for one package name, and a dict of results for several. */
  const perName = (name: string, answer: (wanted: string) => Promise<PyValue>): PyFunction =>
    new PyFunction(name, async (names) => {
      const answers = await Promise.all(
        names.map(async (wanted) => [wanted, await answer(str(wanted))] as const),
      );
      return answers.length === 1 ? (answers[0]?.[1] ?? '') : new PyDict(answers);
    });
  return [
    perName('pkg.version', async (name) => (await versions('pkg.version')).get(name) ?? ''),
    perName('pkg.latest_version', async (name) => {
      const caller = 'pkg.latest_version';
      const [installed, offer] = await Promise.all([
        versions(caller),
        connectedHost(minion, caller).packages().offer(name),
      ]);
      return offer?.candidate === installed.get(name) ? '' : (offer?.candidate ?? '');
    }),
    defineFunction('pkg.list_pkgs', [], () => versions('pkg.list_pkgs')),
    defineFunction('pkg.version_cmp', ['pkg1', 'pkg2'], ([left, right]) =>
      Math.sign(versionOrderOf(minion).compare(str(left), str(right))),
    ),
  ];
}

export function serviceFunctions(minion: Minion): PyFunction[] {
  const tests = {
    status: ({ state }) => state === 'running',
    available: ({ state }) => state !== 'missing',
    missing: ({ state }) => state === 'missing',
    enabled: ({ boot }) => boot === 'enabled',
    disabled: ({ boot }) => boot !== 'enabled',
  } satisfies Record<string, (status: ServiceStatus) => boolean>;
  return Object.entries(tests).map(([name, test]) =>
    defineFunction(`service.${name}`, ['name'], async ([service]) =>
      test(await connectedHost(minion, `service.${name}`).services().status(str(service))),
    ),
  );
}

export const alternativesFunctions = (minion: Minion): PyFunction[] => [
  defineFunction('alternatives.show_current', ['name'], async ([name]) => {
    const entry = await connectedHost(minion, 'alternatives.show_current').entryAt(
      `/etc/alternatives/${str(name)}`,
    );
    return entry?.target ?? false;
  }),
];

export const environFunctions = (minion: Minion): PyFunction[] => [
  defineFunction('environ.get', ['key', 'default?'], async ([key, fallback = '']) => {
    const { exitCode, stdout } = await connectedHost(minion, 'environ.get').query(['printenv', str(key)]);
    return exitCode === 0 ? stdout.replace(/\n$/, '') : fallback;
  }),
];

/** Picks the order of package versions from the facts, so that `pkg.version_cmp` needs no connection. */
function versionOrderOf({ facts }: Minion): VersionOrder {
  if (!facts) throw new NeedsFacts();
  if (whyLacking('packages', facts) !== undefined || facts.os_family === undefined)
    throw new PyError(
      `pkg.version_cmp does not know how the system ${JSON.stringify(facts.os ?? '')} orders versions.`,
    );
  return packagesOf(facts).order;
}
