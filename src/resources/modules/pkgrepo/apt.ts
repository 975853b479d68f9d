import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import { entriesOf, overlaps, sameUri, withoutSource, withSource } from './apt-edits.js';
import { lineEntries, type AptSource } from './apt-entries.js';
import type { Repository } from './arguments.js';
import { filesIn, holdsSecret, removal, takingOut, textsOf } from './files.js';
import { keyFile } from './key.js';
import { publicKeysIn } from './openpgp.js';
import type { Parts } from './parts.js';

const FOLDER = '/etc/apt/sources.list.d';
const TRUSTED = '/etc/apt/trusted.gpg.d';
const KEYRINGS = '/etc/apt/keyrings';

type Naming = Pick<Repository, 'name' | 'ppa'> & Partial<Pick<Repository, 'dist' | 'comps'>>;

function namedSource({ name, ppa, dist, comps }: Naming, host: Host): AptSource {
  const codename = typeof host.facts.oscodename === 'string' ? host.facts.oscodename : '';
  const line =
    ppa === undefined ? name : `deb https://ppa.launchpadcontent.net/${ppa}/ubuntu ${codename} main`;
  const [source] = lineEntries(line);
  if (!source)
    throw new HostError(
      `With apt, a repository's name is its line, such as "deb https://example.org/debian stable main", not "${name}".`,
    );
  return { ...source, suite: dist ?? source.suite, components: comps ?? source.components };
}

/** Turns a repository's URI into part of a file name. The user name and password are dropped. */
const slugOf = (uri: string): string =>
  uri
    .replace(/^[^:]*:(?:\/\/(?:[^/]*@)?)?/, '')
    .replace(/[^A-Za-z\d]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 120);

/** The path of the key file that tssh creates. It includes the suite, since each suite may have its own key. */
const ownKeyIn = (folder: string, { uri, suite }: AptSource): string =>
  `${folder}/tssh-${slugOf(`${uri}/${suite}`)}.gpg`;

const sourceFiles = async (host: Host): Promise<[string, string][]> =>
  textsOf(['/etc/apt/sources.list', ...(await filesIn(FOLDER, /\.(?:list|sources)$/, host))], host);

function wantedSource(repository: Repository, host: Host): AptSource {
  const { architectures, key, aptkey, enabled, comment } = repository;
  const named = namedSource(repository, host);
  const signedBy =
    repository.signedby ??
    named.options['signed-by'] ??
    (key && aptkey === false ? ownKeyIn(KEYRINGS, named) : undefined);
  if (named.components.length === 0 && !named.suite.endsWith('/'))
    throw new HostError(`apt needs a component after "${named.suite}", such as "main".`);
  return {
    ...named,
    enabled: enabled && named.enabled,
    comment: comment ?? named.comment,
    options: {
      ...named.options,
      ...(architectures && { arch: architectures.join(',') }),
      ...(signedBy && { 'signed-by': signedBy }),
    },
  };
}

export async function aptManaged(repository: Repository, host: Host): Promise<Parts> {
  const { file, key, clean_file: clean = false } = repository;
  if (file !== undefined && !/\.(?:list|sources)$/.test(file))
    throw new HostError(`apt would not read ${file}. Its name must end in .list or .sources.`);
  const source = wantedSource(repository, host);
  const signedBy = source.options['signed-by'];
  const keyPath = signedBy?.startsWith('/') ? signedBy.replace(/,.*/, '') : ownKeyIn(TRUSTED, source);
  const [texts] = await Promise.all([
    file === undefined ? sourceFiles(host) : textsOf([file], host),
    key && host.read(keyPath),
  ]);
  const having = (test: (entry: AptSource) => boolean): [string, string] | undefined =>
    texts.find(([path, text]) =>
      entriesOf(path, text).some((entry) => overlaps(entry, source) && test(entry)),
    );
  const own = `${FOLDER}/${slugOf(source.uri)}.list`;
  const [name, before] =
    file === undefined
      ? (having(({ enabled }) => enabled) ?? having(() => true) ?? [own, ''])
      : (texts[0] ?? [file, '']);
  const placing = { clean, adopted: file === undefined && name !== own };
  const editing = {
    name,
    ifMissing: 'create',
    makedirs: true,
    show_changes: !holdsSecret(`${before}\n${source.uri}`),
  } as const;
  const edited = await editFile(host, editing, (text) => withSource(name, text, source, placing));
  return [...(key ? [[keyPath, (await keyFile(key, keyPath, host))[0]] as const] : []), [name, edited]];
}

export async function aptAbsent(naming: Naming & { readonly keyid?: string }, host: Host): Promise<Parts> {
  const source = namedSource(naming, host);
  const texts = await sourceFiles(host);
  const edits = texts.filter(([path, text]) => withoutSource(path, text, source) !== text);
  const stillUsed = texts.some(([path, text]) =>
    entriesOf(path, withoutSource(path, text, source)).some(
      (entry) => entry.suite === source.suite && sameUri(entry, source),
    ),
  );
  const ownKeys = stillUsed ? [] : [TRUSTED, KEYRINGS].map((folder) => ownKeyIn(folder, source));
  const keys = new Set([
    ...ownKeys,
    ...(naming.keyid === undefined ? [] : await filesOfKey(naming.keyid, host)),
  ]);
  return Promise.all([
    ...edits.map(
      async ([path, text]) =>
        [path, await takingOut(path, text, (each) => withoutSource(path, each, source), host)] as const,
    ),
    ...[...keys].map(async (path) => [path, await removal(path, host)] as const),
  ]);
}

async function filesOfKey(id: string, host: Host): Promise<string[]> {
  const folders = await Promise.all(
    [TRUSTED, KEYRINGS].map((folder) => filesIn(folder, /\.(?:gpg|pgp|asc)$/, host)),
  );
  const paths = ['/etc/apt/trusted.gpg', ...folders.flat()];
  const rings = await Promise.all(
    paths.map(async (path) => publicKeysIn((await host.read(path)) ?? Buffer.of())),
  );
  return paths.filter((path, index) => {
    const fits = (rings[index] ?? []).map(({ fingerprint }) => fingerprint.endsWith(id));
    if (fits.includes(true) && fits.includes(false))
      throw new HostError(`${path} holds other keys beside ${id}. Remove the key from it with gpg.`);
    return fits.includes(true);
  });
}
