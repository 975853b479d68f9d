import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import type { Repository } from './arguments.js';
import { correctOverrides, overridesOf } from './dnf-overrides.js';
import { filesIn, holdsSecret, removal, takingOut, textsOf } from './files.js';
import { keyFile } from './key.js';
import type { Parts } from './parts.js';
import { sectionIn, withoutSection, withSection, type Settings } from './sections.js';
import { trusting } from './trust.js';

const folderOf = (host: Host): string =>
  host.packages().name === 'zypper' ? '/etc/zypp/repos.d' : '/etc/yum.repos.d';
const keyPathOf = (name: string): string => `/etc/pki/rpm-gpg/tssh-${name}.asc`;

async function filesWith(name: string, host: Host): Promise<[string, string][]> {
  const texts = await textsOf(await filesIn(folderOf(host), /\.repo$/, host), host);
  return texts.filter(([, text]) => sectionIn(text, name) !== undefined);
}

const flag = (value: boolean | undefined): string | undefined =>
  value === undefined ? undefined : String(Number(value));

function settingsOf(repository: Repository, isNew: boolean): Settings {
  const { name, baseurl, mirrorlist, metalink, key, gpgkey } = repository;
  const hasPlace = (baseurl ?? mirrorlist ?? metalink) !== undefined;
  if (isNew && !hasPlace)
    throw new HostError(
      `The host has no repository "${name}" yet. Give its "baseurl", "mirrorlist" or "metalink".`,
    );
  const others = Object.entries(repository.settings).map(
    ([option, value]) => [option, typeof value === 'boolean' ? flag(value) : value] as const,
  );
  return {
    name: repository.humanname ?? (isNew ? name : undefined),
    enabled: flag(repository.enabled),
    // If one of these three is given, remove the others, which the manager would use instead of it or as well.
    ...(hasPlace && { baseurl: baseurl ?? null, mirrorlist: mirrorlist ?? null, metalink: metalink ?? null }),
    gpgcheck: flag(repository.gpgcheck ?? (key && true)),
    gpgkey: [key && `file://${keyPathOf(name)}`, gpgkey].filter(Boolean).join(' ') || undefined,
    ...Object.fromEntries(others),
  };
}

export async function rpmManaged(repository: Repository, host: Host): Promise<Parts> {
  const { name: id, file, key, comment, clean_file: clean } = repository;
  if (file !== undefined && !file.endsWith('.repo'))
    throw new HostError(`${file} would not be read. Its name must end in .repo.`);
  const keyPath = keyPathOf(id);
  const [texts, overrides, keyring] = await Promise.all([
    filesWith(id, host),
    host.packages().name === 'dnf' ? overridesOf(id, host) : [],
    key && host.query(['rpm', '-q', 'gpg-pubkey', '--qf', '%{VERSION}\\n']),
    key && host.read(keyPath),
  ]);
  const [home, before = ''] = texts[0] ?? [];
  const name = file ?? home ?? `${folderOf(host)}/${id}.repo`;
  if (home !== undefined && home !== name)
    throw new HostError(`The repository "${id}" is in ${home} already. Leave out "file".`);
  const settings = settingsOf(repository, home === undefined);
  const secret = holdsSecret(`${before}\n${withSection('', id, settings, { equals: '=' })}`);
  const editing = {
    name,
    ifMissing: 'create',
    makedirs: true,
    show_changes: !secret,
    ...(settings.password && { mode: 0o600 }),
  } as const;
  const edited = await editFile(host, editing, (text) => {
    const kept = clean ? (sectionIn(text, id) ?? '') : text;
    return withSection(kept, id, settings, { equals: '=', comment });
  });
  const entries: Parts = [[name, edited], ...(await correctOverrides(id, settings, overrides, host))];
  if (!key) return entries;
  const [written, keys] = await keyFile(key, keyPath, host);
  const known = keyring?.stdout.toUpperCase().match(/^[\dA-F]{8,}$/gm) ?? [];
  const trusted = trusting(keys, known, written, () => [['rpm', '--import', keyPath]]);
  return [[keyPath, written], ["rpm's keys", trusted], ...entries];
}

export async function rpmAbsent(name: string, host: Host): Promise<Parts> {
  const [texts, key] = await Promise.all([filesWith(name, host), removal(keyPathOf(name), host)]);
  const edits = texts.map(
    async ([path, text]) =>
      [path, await takingOut(path, text, (each) => withoutSection(each, name), host)] as const,
  );
  return [...(await Promise.all(edits)), [keyPathOf(name), key]];
}
