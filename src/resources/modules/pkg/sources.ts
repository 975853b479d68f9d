import { sha256Of } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { parentOperations } from '../../files/write/parents.js';
import { prepareSource, type Source } from '../../files/source/index.js';
import { isHostUrl } from '../../files/source/other-host.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { cannot, change, failed, failureOf, type Verdict } from '../../api/verdict.js';
import { requireAble } from './arguments.js';
import { checkRequest, type InstallRequest } from './installation.js';
import { goOnWith } from './sequence.js';
import { meaningsOf, plannedChanges, currentOf } from './current.js';
import { isPackageName, type DesiredPackage } from './desired.js';

/** The last file of each package stays here, because only the host's own tools can read a package file's version. */
const CACHE = '/var/cache/tssh/packages';

export const cacheFoldersOf = (sources: readonly PackageSource[] = []): string[] =>
  sources.filter(({ path }) => path === undefined).map(({ name }) => `${CACHE}/${name}`);

export interface PackageSource {
  readonly name: string;
  readonly source: Source;
  /** Set for a file that is on the host already. */
  readonly path?: string;
  /** A digest of the URL and `source_hash`. It names the cached file, so that a host which has it needs no download. */
  readonly key: string;
  /** Its hash is known without a transfer, and names the cached file instead. */
  readonly isOnOtherHost: boolean;
}

export function prepareSources(
  sources: readonly Readonly<Record<string, string>>[],
  hash: string | undefined,
  tree: Preparation,
): Promise<PackageSource[]> {
  const prepare = async ([name, reference]: [string, string]): Promise<PackageSource> => {
    if (!isPackageName(name)) throw new ArgumentError('sources', `"${name}" is not the name of a package.`);
    const options = { argument: 'sources', source_hash: hash, skip_verify: hash === undefined };
    const source = await prepareSource(reference, options, tree);
    const path = /^(?:file:\/\/)?(\/.*)$/s.exec(reference)?.[1];
    return {
      name,
      source,
      path,
      isOnOtherHost: isHostUrl(reference),
      key: sha256Of(Buffer.from(`${reference} ${hash ?? ''}`)),
    };
  };
  return Promise.all(sources.flatMap((map) => Object.entries(map)).map(prepare));
}

/** Copies the package files to the host, and then installs the versions that they contain. */
export async function checkSources(
  sources: readonly PackageSource[],
  request: InstallRequest,
  host: Host,
): Promise<Verdict> {
  const manager = host.packages();
  const [found, database] = await Promise.all([
    Promise.all(sources.map((source) => desiredFromFile(source, host))),
    manager.installed(),
  ]);
  const lacking = sources.filter((_, index) => found[index] instanceof HostError);
  const unusable = found.find(
    (each, index) => each instanceof HostError && sources[index]?.path !== undefined,
  );
  if (unusable instanceof HostError) throw unusable;
  if (lacking.length === 0) return judge(found, request, host);
  requireAble(host, request.options);
  const absent = lacking.filter((source) => !currentOf(source, database, manager).met);
  return change({
    todo: `install ${lacking.map(({ name }) => name).join(', ')} from a file${absent.length > 0 ? '' : ', if that has another version'}`,
    done: 'copied the package files',
    changes: plannedChanges(absent, database),
    uncertain: absent.length === 0,
    operations: await copying(lacking, host),
    later: [
      manager.install(
        await Promise.all(
          lacking.map(async (each) => ({ name: each.name, file: await placeOf(each, host) })),
        ),
        request.options,
      ),
    ],
    async after(now, results) {
      const trouble = failureOf(results);
      if (trouble !== undefined) return failed(`Could not copy the package files: ${trouble}`);
      return goOnWith(
        await judge(await Promise.all(sources.map((source) => desiredFromFile(source, now))), request, now),
      );
    },
  });
}

async function judge(
  found: readonly (DesiredPackage | HostError)[],
  request: InstallRequest,
  host: Host,
): Promise<Verdict> {
  const errors = found.filter((each) => each instanceof HostError);
  if (errors.length > 0) return cannot(errors.map(({ message }) => message).join('\n'));
  return checkRequest({ ...request, desiredPackages: found }, host);
}

async function placeOf(
  { name, source, path, key, isOnOtherHost }: PackageSource,
  host: Host,
): Promise<string> {
  if (path !== undefined) return path;
  const digest = source.size === undefined && !isOnOtherHost ? key : await (await source.open(host)).sha256();
  return `${CACHE}/${name}/${digest.slice(0, 32)}${host.packages().extension}`;
}

async function desiredFromFile(source: PackageSource, host: Host): Promise<DesiredPackage | HostError> {
  const { name, path } = source;
  const manager = host.packages();
  const file = await placeOf(source, host);
  try {
    if (!(await host.exists(file))) {
      // A package file on the host is often deleted after the install. Any installed version then satisfies the step.
      if (path !== undefined && currentOf({ name }, await manager.installed(), manager).met) return { name };
      return new HostError(`${file} does not exist on the host.`);
    }
    const inside = await manager.inspect(file);
    const isNamed = meaningsOf({ name }, manager).some((meaning) => meaning.name === inside.name);
    if (!isNamed && !name.startsWith(`${inside.name}:`) && !name.startsWith(`${inside.name}.`))
      return new HostError(`The file given for ${name} holds the package "${inside.name}". Use that name.`);
    if (path !== undefined) await source.source.open(host);
    return { name, version: inside.version, file };
  } catch (error) {
    if (error instanceof HostError) return error;
    throw error;
  }
}

async function copying(sources: readonly PackageSource[], host: Host): Promise<Operation[]> {
  const cache = await host.locate(`${CACHE}/any`, { follow: false });
  const copies = sources.map(async (source): Promise<Operation[]> => {
    const folder = host.paths.join(host.paths.dirname(cache.path), source.name);
    const path = host.paths.join(folder, host.paths.basename(await placeOf(source, host)));
    return [
      { kind: 'remove', path: folder },
      // The folder must be readable by all, because apt reads package files as the user `_apt`.
      { kind: 'make-directory', path: folder, mode: 0o755 },
      { kind: 'write', path, content: await source.source.open(host), mode: 0o644 },
    ];
  });
  return [...parentOperations(cache, true, { mode: 0o755 }), ...(await Promise.all(copies)).flat()];
}
