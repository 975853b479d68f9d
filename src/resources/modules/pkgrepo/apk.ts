import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import { prepareSource, type Source } from '../../files/source/index.js';
import { rewrite } from '../../files/write/write.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { right, type Verdict } from '../../api/verdict.js';
import type { Repository } from './arguments.js';
import { holdsSecret, removal, textsOf } from './files.js';
import type { Parts } from './parts.js';

const MAIN_FILE = '/etc/apk/repositories';
const LARGEST_KEY_BYTES = 2 ** 16;

/** A repository's line, which may be commented out, and its address with any tag. */
const LINE = /^[ \t]*(#?)[ \t]*((?:@[\w-]+[ \t]+)?(?:\w+:\/)?\/\S+)[ \t]*$/gm;

/** apk finds a key by the file name that the signature gives, so the key keeps the name of its source. */
export interface ApkKey {
  readonly path: string;
  readonly source: Source;
}

export async function prepareApkKey(url: string, tree: Preparation): Promise<ApkKey> {
  const name = /(?:^|\/)(\w[\w@.+-]*\.(?:pub|pem))(?:\?.*)?$/.exec(url.replaceAll('%40', '@'))?.[1];
  if (name === undefined)
    throw new ArgumentError(
      'key_url',
      'For apk, "key_url" must end in the key\'s own name, such as shop.rsa.pub.',
    );
  const source = await prepareSource(url, { argument: 'key_url', skip_verify: true }, tree);
  return { path: `/etc/apk/keys/${name}`, source };
}

async function keyFile({ path, source }: ApkKey, host: Host): Promise<Verdict> {
  const [found, content] = await Promise.all([host.hash(path), source.open(host)]);
  if (
    content.size > LARGEST_KEY_BYTES ||
    !Buffer.from(await content.bytes()).includes('-----BEGIN PUBLIC KEY-----')
  )
    throw new HostError('key_url gave something that is not a public key in PEM form, which apk needs.');
  if (found.sha256 === (await content.sha256())) return right('the key is there');
  const options = { name: path, makedirs: true, dir_mode: 0o755, show_changes: false };
  return rewrite(host, found, content, options, { mode: 0o644 });
}

const fileOf = (name: string): string => `/etc/apk/repositories.d/${name}.list`;
const comparable = (address: string): string => address.replace(/\s+/, ' ').replace(/\/$/, '');

const linesIn = (text: string): { address: string; enabled: boolean }[] =>
  [...text.matchAll(LINE)].map(([, comment, address = '']) => ({
    address: comparable(address),
    enabled: !comment,
  }));

/** The lines of the main file that a name alone means: `community` is the address that ends in /community. */
const linesNamed = (name: string, text: string): ReturnType<typeof linesIn> =>
  linesIn(text).filter(({ address }) => address.endsWith(`/${name}`));

const switching = (
  path: string,
  text: string,
  addresses: readonly string[],
  enabled: boolean,
  host: Host,
): Promise<Verdict> =>
  editFile(host, { name: path, show_changes: !holdsSecret(text) }, (old) =>
    old.replace(LINE, (line, comment: string, address: string) =>
      addresses.includes(comparable(address)) && !comment !== enabled
        ? `${enabled ? '' : '#'}${address}`
        : line,
    ),
  );

/** The addresses that a step without `baseurl` switches on or off. */
function knownAddresses({ name, enabled }: Repository, lines: ReturnType<typeof linesIn>): string[] {
  const active = lines.filter((line) => line.enabled);
  const addresses = [...new Set((active.length > 0 ? active : lines).map(({ address }) => address))];
  if (addresses.length === 0)
    throw new HostError(`The host has no repository "${name}" yet. Give its "baseurl".`);
  if (enabled && active.length === 0 && addresses.length > 1)
    throw new HostError(`${MAIN_FILE} has several lines that end in /${name}. Give the "baseurl" of one.`);
  return addresses;
}

async function entryOf(repository: Repository, host: Host): Promise<Parts[number]> {
  const { name, baseurl, enabled, comment } = repository;
  const ownFile = fileOf(name);
  const [main = '', own = ''] = (await textsOf([MAIN_FILE, ownFile], host)).map(([, text]) => text);
  if (baseurl === undefined) {
    const [path, text, lines] = own
      ? [ownFile, own, linesIn(own)]
      : [MAIN_FILE, main, linesNamed(name, main)];
    return [path, await switching(path, text, knownAddresses(repository, lines), enabled, host)];
  }
  if (linesIn(baseurl).length !== 1 || baseurl.startsWith('#'))
    throw new HostError(
      'With apk, "baseurl" is one URL or path, which may follow a tag: "@edge https://...".',
    );
  const address = comparable(baseurl);
  if (!own && linesIn(main).some((line) => line.address === address))
    return [MAIN_FILE, await switching(MAIN_FILE, main, [address], enabled, host)];
  const editing = {
    name: ownFile,
    ifMissing: 'create',
    makedirs: true,
    show_changes: !holdsSecret(own + baseurl),
  } as const;
  const text = `${comment === undefined ? '' : `# ${comment}\n`}${enabled ? '' : '#'}${baseurl}\n`;
  return [ownFile, await editFile(host, editing, () => text)];
}

export async function apkManaged(repository: Repository, host: Host): Promise<Parts> {
  const { apkKey, gpgcheck } = repository;
  if (gpgcheck === false)
    throw new HostError(
      'apk has no "gpgcheck: false". Give a "key_url", or set "skip_verify" on the packages.',
    );
  const [entry, key] = await Promise.all([entryOf(repository, host), apkKey && keyFile(apkKey, host)]);
  return apkKey && key ? [[apkKey.path, key], entry] : [entry];
}

export async function apkAbsent(name: string, host: Host): Promise<Parts> {
  const [texts, own] = await Promise.all([textsOf([MAIN_FILE], host), removal(fileOf(name), host)]);
  if (own.kind === 'right' && linesNamed(name, texts[0]?.[1] ?? '').some(({ enabled }) => enabled))
    throw new HostError(`"${name}" is a line of ${MAIN_FILE}. Use pkgrepo.managed with "enabled: false".`);
  return [[fileOf(name), own]];
}
