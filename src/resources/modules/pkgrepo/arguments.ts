import { z } from 'zod';
import type { PackageManager } from '../../../platform/api/packages.js';
import { HostError } from '../../../platform/api/probe.js';
import { lockTimeout } from '../pkg/arguments.js';
import { ArgumentError } from '../../api/state.js';
import type { ApkKey } from './apk.js';
import { lineEntries } from './apt-entries.js';
import { keyArguments, type SigningKey } from './key.js';

/** One line of text. A control character could start another line or setting in the repository's file. */
const line = z
  .string()
  .trim()
  .regex(/^\P{Cc}*$/u, 'must be one line');
const word = z.string().regex(/^[^\s#[\]\p{Cc}]+$/u, 'must be one word');
const path = word.regex(/^\//, 'must be an absolute path');
/** A list, or a text of several lines, becomes one line. */
const several = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().join(' ').trim().replace(/\s+/g, ' '))
  .pipe(line);
const words = several.transform((text) => text.split(/[, ]+/)).pipe(z.array(word));
/** A boolean that also accepts 1 and 0, as repository files and Salt states write them. */
const flag = z.union([z.boolean(), z.literal([0, 1])]).transform(Boolean);

const ppaName = /^(?:ppa:)?(\w[\w.+-]*\/\w[\w.+-]*)$/;

export const namingArguments = {
  name: line.describe("For apt the repository's line, or `ppa:owner/name`. For the others its id."),
  ppa: z
    .string()
    .regex(ppaName, 'must be owner/name')
    .optional()
    .describe('For apt: a Launchpad archive, as `owner/name`.'),
  lock_timeout: lockTimeout,
};

const passed = <Schema extends z.ZodType>(schema: Schema): z.ZodOptional<Schema> =>
  schema.optional().describe("For rpm: written into the repository's file.");

/** Settings of dnf or zypper that tssh only copies into the repository's file. */
const rpmSettings = {
  autorefresh: passed(flag),
  cost: passed(word),
  exclude: passed(several),
  failovermethod: passed(word),
  includepkgs: passed(several),
  keeppackages: passed(flag),
  metadata_expire: passed(word),
  module_hotfixes: passed(flag),
  password: passed(line),
  priority: passed(word),
  proxy: passed(line),
  repo_gpgcheck: passed(flag),
  skip_if_unavailable: passed(flag),
  sslcacert: passed(line),
  sslclientcert: passed(line),
  sslclientkey: passed(line),
  sslverify: passed(flag),
  type: passed(word),
  username: passed(line),
};

export const managedSchema = z.strictObject({
  ...namingArguments,
  humanname: line.optional().describe('Its description. For apt and pacman, a comment on a new entry.'),
  comments: several.optional().describe('A comment on a new entry.'),
  enabled: flag.optional().describe('With `false`, it is written down but not used.'),
  disabled: flag.optional().describe('The opposite of `enabled`.'),
  file: path.optional().describe('The file that has it. Without it, the one that has it now, or a new one.'),
  clean_file: z.boolean().optional().describe('That file has no other repository.'),
  refresh: z
    .boolean()
    .optional()
    .describe('With `false`, a change does not refresh the package lists at once.'),
  refresh_db: z.boolean().optional().describe("Salt's older name for `refresh`."),
  ...keyArguments,
  dist: word.optional().describe('For apt: the suite, instead of that in the line.'),
  comps: words.optional().describe('For apt: the components, instead of those in the line.'),
  architectures: words.optional().describe('For apt: the architectures to fetch.'),
  signedby: path.optional().describe('For apt: the file of its key, instead of `signed-by` in the line.'),
  aptkey: z
    .boolean()
    .optional()
    .describe('For apt: with `false`, the key is trusted for this repository alone.'),
  baseurl: several.optional().describe('For all but apt: where it is.'),
  mirrorlist: line.optional().describe('For all but apt: a list of its mirrors.'),
  metalink: line.optional().describe('For rpm: a metalink to its mirrors.'),
  gpgcheck: flag
    .optional()
    .describe('Whether signatures are checked. For apt, write `[trusted=yes]` instead of `false`.'),
  gpgkey: several
    .optional()
    .describe('For dnf, where the host fetches the key. For the others, as `key_url`.'),
  gpgautoimport: flag.optional().describe('For zypper: trust the key that the repository itself offers.'),
  ...rpmSettings,
});

type Written = z.output<typeof managedSchema>;

export interface Repository extends Omit<Written, 'enabled'> {
  readonly enabled: boolean;
  readonly comment?: string;
  readonly key?: SigningKey;
  readonly apkKey?: ApkKey;
  readonly settings: Readonly<Record<string, string | boolean | undefined>>;
}

export const settingsIn = (written: Written): Repository['settings'] =>
  Object.fromEntries(
    Object.keys(rpmSettings).map((name) => [name, written[name as keyof typeof rpmSettings]]),
  );

/** Validates `name`, and returns the PPA (`owner/name`) that `name` or `ppa` refers to, if any. */
export function ppaOf({ name, ppa }: Pick<Written, 'name' | 'ppa'>): string | undefined {
  const archive = ppaName.exec(ppa ?? (name.startsWith('ppa:') ? name : ''))?.[1];
  if (archive === undefined && lineEntries(name).length === 0 && !isRepositoryId(name))
    throw new ArgumentError(
      'name',
      `"${name}" is neither a line such as "deb https://example.org/debian stable main" nor the id of a repository.`,
    );
  return archive;
}

export const isRepositoryId = (name: string): boolean =>
  /^\w[\w.:+-]*$/.test(name) && name !== 'options' && name !== 'main';

const APT_ONLY = ['ppa', 'dist', 'comps', 'architectures', 'signedby', 'aptkey'];
const RPM_ONLY = ['metalink', ...Object.keys(rpmSettings)];
const FOREIGN: Record<PackageManager['name'], readonly string[]> = {
  apt: [...RPM_ONLY, 'baseurl', 'mirrorlist', 'gpgautoimport'],
  dnf: [...APT_ONLY, 'gpgautoimport'],
  yum: [...APT_ONLY, 'gpgautoimport'],
  zypper: APT_ONLY,
  pacman: [...APT_ONLY, ...RPM_ONLY, 'gpgautoimport', 'file', 'clean_file'],
  apk: [
    ...APT_ONLY,
    ...RPM_ONLY,
    'gpgautoimport',
    'file',
    'clean_file',
    'mirrorlist',
    'key_text',
    'keyid',
    'keyserver',
  ],
};

/** Throws if the step was written for another package manager. */
export function refuseForeign(
  written: Pick<Written, 'name' | 'gpgcheck'>,
  manager: PackageManager['name'],
): void {
  const foreign = FOREIGN[manager].find((name) => Reflect.get(written, name) !== undefined);
  if (foreign !== undefined)
    throw new HostError(
      `"${foreign}" has no meaning for ${manager}, which this host uses. Leave it out here.`,
    );
  if (manager !== 'apt' && !isRepositoryId(written.name))
    throw new HostError(
      `This host uses ${manager}, where a repository's name is an id, not "${written.name}".`,
    );
  if (manager === 'apt' && written.gpgcheck === false)
    throw new HostError(
      'apt has no "gpgcheck: false". To do without signatures, write [trusted=yes] in the line.',
    );
}
