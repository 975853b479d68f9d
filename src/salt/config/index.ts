// Turns the file of `--salt-config` into what tssh needs of it. Most of Salt's settings only steer its daemons, and are not read.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { localPath } from '../../input/local-path.js';
import { valueOf, type Entry } from '../../input/node.js';
import type { Problem } from '../../input/problem.js';
import { toJson } from '../../input/value.js';
import { isFolder } from '../../inventory/files.js';
import type { Entries } from '../nodes.js';
import type { ExternalPillar, SaltConfig } from '../setup.js';
import { itemsOf } from '../targeting/top.js';
import { expandGlobs, mapOf, readSettings, refuseSetting, textOf } from './files.js';
import { readNodegroups } from './nodegroups.js';

export { groupsOfNodegroups } from './nodegroups.js';

/** Settings that change what a host gets, each with the only values that tssh can honour. */
const FIXED: Readonly<Record<string, readonly unknown[]>> = {
  state_top: ['top.sls'],
  state_auto_order: [true],
  pillar_source_merging_strategy: ['smart', 'recurse'],
  pillar_includes_override_sls: [false],
  pillar_raise_on_missing: [false],
  decrypt_pillar: [],
  master_tops: [],
  roster: ['flat'],
  jinja_trim_blocks: [false],
  jinja_lstrip_blocks: [false],
};

/** Settings that tssh goes on without, each with what the user can do instead. */
const NOT_READ: Readonly<Record<string, string>> = {
  gitfs_remotes: 'Clone each repository, and add its folder to "file_roots".',
  reactor: 'tssh has no event bus.',
  schedule: 'Run tssh from cron.',
  failhard: 'Give "failhard: true" to the steps that must stop their host.',
};

const JINJA_OPTIONS = ['trim_blocks', 'lstrip_blocks', 'keep_trailing_newline'];
const SSH_SETTINGS = ['user', 'port', 'priv', 'passwd', 'sudo', 'timeout'];

/** `path` is the file, or the folder that holds `master`. Relative paths in it start at `start`, as Salt's do at its own folder. */
export function readSaltConfig(path: string, start: string, root: string): SaltConfig {
  const file = isFolder(path) ? join(path, 'master') : path;
  const settings: Entries = new Map([...readSettings(file, root)].filter(([, entry]) => !isEmpty(entry)));
  const warnings: Problem[] = [];
  const lacking: SaltConfig['lacking'][number][] = [];
  const lack = (name: string, { keyAt: at }: Entry): void => {
    lacking.push({
      message: `tssh cannot honour this value of "${name}".`,
      at,
      unsupported: { kind: 'setting', name },
    });
  };
  const text = (key: string): string | undefined => {
    const node = settings.get(key)?.node;
    return node && textOf(node, key);
  };
  const pathOf = (key: string, usual: string): string =>
    localPath(text(key) ?? join(dirname(file), usual), start);
  const jinja = (key: string): Map<string, boolean> => {
    const options = [...mapOf(settings.get(key), key)];
    for (const [name, entry] of options) if (!JINJA_OPTIONS.includes(name)) lack(`${key}: ${name}`, entry);
    return new Map(options.map(([name, entry]) => [name, isTrue(entry)]));
  };
  for (const [key, entry] of settings) {
    const value = toJson(valueOf(entry.node));
    if (Object.hasOwn(FIXED, key) && !FIXED[key]?.includes(value)) lack(key, entry);
    if (Object.hasOwn(NOT_READ, key) && value !== false)
      warnings.push({ message: `"${key}" has no effect in tssh. ${NOT_READ[key] ?? ''}`, at: entry.keyAt });
  }
  const gpgFolder = pathOf('gpg_keydir', 'gpgkeys');
  return {
    fileRoots: readRoots(settings, 'file_roots', start, warnings) ?? ['/srv/salt'],
    pillarRoots: readRoots(settings, 'pillar_roots', start, warnings) ?? ['/srv/pillar'],
    roster: pathOf('roster_file', 'roster'),
    rosterDefaults: new Map([
      ...SSH_SETTINGS.flatMap((key) => {
        const entry = settings.get(`ssh_${key}`);
        return entry ? [[key, entry] as const] : [];
      }),
      ...mapOf(settings.get('roster_defaults'), 'roster_defaults'),
    ]),
    nodegroups: readNodegroups(mapOf(settings.get('nodegroups'), 'nodegroups')),
    externalPillars: readExternalPillars(settings.get('ext_pillar')),
    externalPillarsFirst: isTrue(settings.get('ext_pillar_first')),
    mergesPillarLists: isTrue(settings.get('pillar_merge_lists')),
    gpgFolder: settings.has('gpg_keydir') || existsSync(gpgFolder) ? gpgFolder : undefined,
    renderer: text('renderer'),
    jinja: { sls: jinja('jinja_sls_env'), other: jinja('jinja_env') },
    lacking,
    warnings,
  };
}

const isEmpty = ({ node }: Entry): boolean =>
  node.kind === 'map' ? node.entries.size === 0 : itemsOf(node).length === 0;

const isTrue = (entry: Entry | undefined): boolean =>
  entry?.node.kind === 'scalar' && entry.node.scalar.value === true;

/** The existing folders of the one environment that a run uses: `base`, or the only one. */
function readRoots(settings: Entries, key: string, start: string, warnings: Problem[]): string[] | undefined {
  const setting = settings.get(key);
  if (!setting) return undefined;
  const environments = mapOf(setting, key);
  const [only, second] = environments.values();
  const used =
    environments.get('base') ??
    environments.get('__env__') ??
    (second ? undefined : only) ??
    refuseSetting(
      setting.keyAt,
      `"${key}" has several environments and none is "base". A run has one: write a file that has only its folders.`,
    );
  for (const [name, entry] of environments) {
    if (entry === used) continue;
    const message = `the environment "${name}" is not read, because a run has one environment.`;
    warnings.push({ message, at: entry.keyAt });
  }
  return itemsOf(used.node).flatMap((item) => {
    const pattern = localPath(textOf(item, key).replaceAll('__env__', 'base'), start);
    const found = expandGlobs(pattern).filter(isFolder);
    if (found.length === 0) warnings.push({ message: `there is no folder ${pattern}.`, at: item.at });
    return found;
  });
}

function readExternalPillars(setting: Entry | undefined): ExternalPillar[] {
  return (setting ? itemsOf(setting.node) : []).flatMap((item) =>
    item.kind === 'map'
      ? [...item.entries].map(([name, { node, keyAt }]) => ({ name, settings: node, at: keyAt }))
      : refuseSetting(
          item.at,
          'an item of "ext_pillar" is a name with its settings, as in "- cmd_yaml: COMMAND".',
        ),
  );
}
