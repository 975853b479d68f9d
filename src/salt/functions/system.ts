// The `salt[...]` functions that read the host's packages, services and alternatives.
import { packagesOf, whyLacking } from '../../platform/posix/systems.js';
import { isMasked, type ServiceStatus } from '../../platform/api/services.js';
import type { VersionOrder } from '../../platform/api/versions.js';
import { defineFunction, PyDict, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { dictOf } from '../dicts.js';
import { NeedsFacts, connectedHost, type Minion } from '../minion.js';

export function packageFunctions(minion: Minion): PyFunction[] {
  const versions = async (caller: string): Promise<PyDict> => {
    const installed = [...(await connectedHost(minion, caller).packages().installed())];
    return new PyDict(
      installed.flatMap(([name, { version, broken }]) => (broken ? [] : [[name, version] as const])),
    );
  };
  const newerVersion = async (caller: string, name: string): Promise<string> => {
    // This may throw, so it comes before any promise, whose rejection nothing would then handle.
    const packages = connectedHost(minion, caller).packages();
    const [installed, offer] = await Promise.all([versions(caller), packages.offer(name)]);
    return offer?.candidate === installed.get(name) ? '' : (offer?.candidate ?? '');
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
    ...['pkg.latest_version', 'pkg.available_version'].map((caller) =>
      perName(caller, (name) => newerVersion(caller, name)),
    ),
    perName(
      'pkg.upgrade_available',
      async (name) => (await newerVersion('pkg.upgrade_available', name)) !== '',
    ),
    new PyFunction('pkg.info_installed', async (names) => {
      const installed = await versions('pkg.info_installed');
      const wanted = installed.entries().filter(([name]) => names.length === 0 || names.includes(name));
      return new PyDict(wanted.map(([name, version]) => [name, dictOf({ name, version })]));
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
    masked: isMasked,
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
  defineFunction('alternatives.check_installed', ['name', 'path'], async ([name, path]) => {
    const host = connectedHost(minion, 'alternatives.check_installed');
    return (await host.entryAt(`/etc/alternatives/${str(name)}`))?.target === path;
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
