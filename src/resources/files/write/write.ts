import { z } from 'zod';
import type { Content } from '../../../platform/api/content.js';
import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes, WriteFile } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import {
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Change,
  type Changes,
  type Verdict,
} from '../../api/verdict.js';
import { attributeChanges, differing, changedNames, type DesiredAttributes } from './attributes.js';
import { backupOperations } from './backup.js';
import { diffAgainstHost } from './diff.js';
import { parentOperations } from './parents.js';

const SET_ID_BITS = 0o6000;

export const showChanges = z.boolean().default(true).describe('With `false`, no diff is ever shown.');

/** What any step that writes one file may ask for, under Salt's names. */
export interface DesiredFile extends DesiredAttributes {
  readonly name: string;
  readonly makedirs?: boolean;
  readonly dir_mode?: number;
  readonly check_cmd?: string;
  readonly backup?: string;
  readonly show_changes?: boolean;
}

interface WriteOptions {
  readonly basedOn?: string | null;
  /** The host verifies the content as it writes. That, and a look at the file, stand in for a second check. */
  readonly skipSecondCheck?: boolean;
}

export function refuseOtherType({ path, entry }: Located): void {
  if (!entry || entry.type === 'file') return;
  const what = entry.type === 'directory' ? 'a directory' : 'a device, pipe or socket';
  throw new HostError(`${path} is ${what}, not a file. Remove it first, with file.absent.`);
}

/** The verdict on a file whose content is right. */
export async function keepContent(
  host: Host,
  { path, entry }: Located,
  desired: DesiredAttributes,
  attributes: Attributes,
  because: string,
): Promise<Verdict> {
  const changes = entry ? await attributeChanges(host, entry, desired, attributes) : {};
  if (!entry || changedNames(changes) === '') return right(because);
  const operations = [{ kind: 'set-attributes', path, ...differing(entry, attributes) } as const];
  return change({
    todo: `set ${changedNames(changes)}`,
    done: `set ${changedNames(changes)}`,
    changes,
    operations,
  });
}

/** Whoever may read a file may enter the directories made for it. */
const directoryModeFor = (mode: number | undefined): number | undefined =>
  mode === undefined ? undefined : 0o700 | (mode & 0o077) | ((mode & 0o044) >> 2);

/** The change that gives a file new content, with its directories, backup and diff. */
export async function rewrite(
  host: Host,
  found: Located,
  content: Content,
  desired: DesiredFile,
  attributes: Attributes,
  { basedOn, skipSecondCheck }: WriteOptions = {},
): Promise<Change> {
  const { entry } = found;
  const mode = desired.dir_mode ?? directoryModeFor(desired.mode);
  const parents = parentOperations(found, desired.makedirs ?? false, { ...attributes, mode });
  const [ofContent, ofAttributes, backup] = await Promise.all([
    contentChanges(host, found, content, desired.show_changes ?? true),
    attributeChanges(host, entry, desired, attributes),
    entry && desired.backup ? backupOperations(host, desired.name, desired.backup) : [],
  ]);
  const changes = { ...ofContent, ...ofAttributes };
  const write = {
    ...writeOperation(host, found, content, attributes),
    checkCommand: desired.check_cmd,
    basedOn,
  };
  const plain = change({
    todo: entry ? `update ${changedNames(changes)}` : 'create the file',
    done: entry ? `updated ${changedNames(changes)}` : 'created the file',
    changes,
    operations: [...parents, ...backup, write],
  });
  if (!skipSecondCheck) return plain;
  return {
    ...plain,
    async after(now, results) {
      const failure = failureOf(results);
      if (failure !== undefined) return failed(`Could not ${plain.todo}: ${failure}`);
      const written = (await now.locate(found.path, { follow: true })).entry;
      const wrong =
        written?.size === content.size
          ? changedNames(await attributeChanges(now, written, desired, attributes))
          : 'size';
      return wrong
        ? failed(`${plain.done}, but it has the wrong ${wrong}`, ofContent)
        : succeeded(plain.done, changes);
    },
  };
}

/** Gives a file new content, and keeps whatever `wanted` does not mention. */
export function writeOperation(
  host: Host,
  { path, entry }: Pick<Located, 'path' | 'entry'>,
  content: Content,
  desired: Attributes,
): WriteFile {
  if (!entry)
    return { kind: 'write', path, content, ...desired, mode: desired.mode ?? 0o666 & ~host.identity.umask };
  const { uid = entry.uid, gid = entry.gid } = desired;
  // As chown would: a program must not come to run as its new owner unasked.
  const keptMode = uid === entry.uid && gid === entry.gid ? entry.mode : entry.mode & ~SET_ID_BITS;
  return { kind: 'write', path, content, uid, gid, mode: desired.mode ?? keptMode, inPlace: entry.links > 1 };
}

/** Sizes and not hashes, from which a short secret could be guessed. */
export async function contentChanges(
  host: Host,
  located: Pick<Located, 'path' | 'entry'>,
  content: Content,
  shown: boolean,
): Promise<Changes> {
  return {
    contents: { old: located.entry && `${located.entry.size} bytes`, new: `${content.size} bytes` },
    ...(shown && host.wantsDiff && { diff: await diffAgainstHost(host, located, content) }),
  };
}
