import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import type { Repository } from './arguments.js';
import { holdsSecret, removal } from './files.js';
import { keyFile } from './key.js';
import type { Parts } from './parts.js';
import { sectionIn, withoutSection, withSection, type Settings } from './sections.js';
import { trusting } from './trust.js';

const CONFIG_FILE = '/etc/pacman.conf';
const LIST_KEYS = [
  'gpg',
  '--homedir',
  '/etc/pacman.d/gnupg',
  '--lock-never',
  '--no-auto-check-trustdb',
  '--with-colons',
  '--list-keys',
];
const NOT_FOR_INSTALLING = 'Sync Search';

const keyPathOf = (name: string): string => `/etc/pacman.d/tssh-${name}.asc`;

function settingsOf(
  { name, baseurl, mirrorlist, key, enabled, gpgcheck = key && true }: Repository,
  section: string | undefined,
): Settings {
  const hasPlace = (baseurl ?? mirrorlist) !== undefined;
  if (section === undefined && !hasPlace)
    throw new HostError(`it has no repository "${name}" yet. Give its "baseurl" or "mirrorlist".`);
  const whenEnabled = section?.includes(`Usage = ${NOT_FOR_INSTALLING}\n`) ? null : undefined;
  return {
    ...(gpgcheck !== undefined && { SigLevel: gpgcheck ? 'Required DatabaseOptional' : 'Never' }),
    ...(hasPlace && { Server: baseurl ?? null, Include: mirrorlist ?? null }),
    Usage: enabled ? whenEnabled : NOT_FOR_INSTALLING,
  };
}

export async function pacmanManaged(repository: Repository, host: Host): Promise<Parts> {
  const { name, key, comment, baseurl = '', mirrorlist } = repository;
  if (mirrorlist?.startsWith('/') === false)
    throw new HostError('With pacman, "mirrorlist" is a file on the host.');
  if (/\s/.test(baseurl))
    throw new HostError('With pacman, "baseurl" is one URL. List several in a "mirrorlist" file.');
  const keyPath = keyPathOf(name);
  const [edited, keyring] = await Promise.all([
    editFile(host, { name: CONFIG_FILE, show_changes: !holdsSecret(baseurl) }, (text) =>
      withSection(text, name, settingsOf(repository, sectionIn(text, name)), { equals: ' = ', comment }),
    ),
    key && host.query(LIST_KEYS),
    key && host.read(keyPath),
  ]);
  if (!key) return [[CONFIG_FILE, edited]];
  const [written, keys] = await keyFile(key, keyPath, host);
  // Only keys with full or ultimate validity count as trusted.
  const known = keyring?.stdout.match(/(?<=^pub:[fu]:\d*:\d*:)[\dA-F]+/gm) ?? [];
  const trusted = trusting(keys, known, written, (fingerprints) => [
    ['pacman-key', '--add', keyPath],
    ['pacman-key', '--lsign-key', ...fingerprints],
  ]);
  return [
    [keyPath, written],
    ["pacman's keys", trusted],
    [CONFIG_FILE, edited],
  ];
}

export const pacmanAbsent = (name: string, host: Host): Promise<Parts> =>
  Promise.all([
    editFile(host, { name: CONFIG_FILE }, (text) => withoutSection(text, name)).then(
      (verdict) => [CONFIG_FILE, verdict] as const,
    ),
    removal(keyPathOf(name), host).then((verdict) => [keyPathOf(name), verdict] as const),
  ]);
