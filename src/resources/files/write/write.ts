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

/** The arguments common to all steps that write one file, under Salt's names. */
export interface DesiredFile extends DesiredAttributes {
  readonly name: string;
  readonly makedirs?: boolean;
  readonly dir_mode?: number;
  readonly check_cmd?: string;
  readonly backup?: string;
  readonly show_changes?: boolean;
}

interface WriteOptions {
  /** The write happens only if the file still has this SHA-256. Without it, only its type is verified. */
  readonly basedOn?: string | null;
  /**
   * After writing, compare only size and attributes instead of running `check` again. The host has verified
   * the content while writing it.
   */
  readonly skipSecondCheck?: boolean;
  /** For an edit of the host's file: the text that the step supplies. See `diffAgainstHost`. */
  readonly written?: string;
}

export function refuseOtherType({ path, entry }: Located): void {
  if (!entry || entry.type === 'file') return;
  const what = entry.type === 'directory' ? 'a directory' : 'a device, pipe or socket';
  throw new HostError(`${path} is ${what}, not a file. Remove it first, with file.absent.`);
}

/** Returns the verdict for a file whose content is right: only its mode or owner may need to change. */
export async function keepContent(
  host: Host,
  { path, entry }: Located,
  desired: DesiredAttributes,
  attributes: Attributes,
  because: string,
): Promise<Verdict> {
  const changes = entry ? await attributeChanges(host, entry, desired, attributes) : {};
  if (!entry || changedNames(changes) === '') return right(because);
  const operations = [
    { kind: 'set-attributes', path, ...differing(entry, attributes), basedOn: entry.type } as const,
  ];
  return change({
    todo: `set ${changedNames(changes)}`,
    done: `set ${changedNames(changes)}`,
    changes,
    operations,
  });
}

/** Derives the mode of a new parent directory from the file's: whoever may read the file may enter it. */
const directoryModeFor = (mode: number | undefined): number | undefined =>
  mode === undefined ? undefined : 0o700 | (mode & 0o077) | ((mode & 0o044) >> 2);

/**
 * Returns the change that writes new content to a file, including missing parents, the backup and the diff.
 */
export async function rewrite(
  host: Host,
  found: Located,
  content: Content,
  desired: DesiredFile,
  attributes: Attributes,
  { basedOn, skipSecondCheck, written: supplied }: WriteOptions = {},
): Promise<Change> {
  const { entry } = found;
  const mode = desired.dir_mode ?? directoryModeFor(desired.mode);
  const parents = parentOperations(found, desired.makedirs ?? false, { ...attributes, mode });
  const [ofContent, ofAttributes, backup] = await Promise.all([
    contentChanges(host, found, content, desired.show_changes ?? true, supplied),
    attributeChanges(host, entry, desired, attributes),
    entry && desired.backup ? backupOperations(host, desired.name, desired.backup) : [],
  ]);
  const changes = { ...ofContent, ...ofAttributes };
  const write = {
    ...writeOperation(host, found, content, attributes),
    checkCommand: desired.check_cmd,
    ...(basedOn && { basedOn }),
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

/** Returns the operation that writes a file. An existing file keeps each attribute that is not given. */
export function writeOperation(
  host: Host,
  { path, entry }: Pick<Located, 'path' | 'entry'>,
  content: Content,
  desired: Attributes,
): WriteFile {
  const write = { kind: 'write', path, content, basedOn: entry?.type ?? null } as const;
  if (!entry) return { ...write, ...desired, mode: desired.mode ?? 0o666 & ~host.identity.umask };
  const { uid = entry.uid, gid = entry.gid } = desired;
  // Clear setuid and setgid when the owner changes, as chown does, so that no program gains its rights.
  const keptMode = uid === entry.uid && gid === entry.gid ? entry.mode : entry.mode & ~SET_ID_BITS;
  return { ...write, uid, gid, mode: desired.mode ?? keptMode, inPlace: entry.links > 1 };
}

/** Describes a change of content. It reports sizes, because a hash would let someone guess a short secret. */
export async function contentChanges(
  host: Host,
  located: Pick<Located, 'path' | 'entry'>,
  content: Content,
  shown: boolean,
  written?: string,
): Promise<Changes> {
  return {
    contents: { old: located.entry && `${located.entry.size} bytes`, new: `${content.size} bytes` },
    ...(shown && host.wantsDiff && { diff: await diffAgainstHost(host, located, content, written) }),
  };
}
