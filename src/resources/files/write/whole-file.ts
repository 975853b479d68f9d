import { z } from 'zod';
import { contentOf } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { hostPath, octalMode, plainText } from '../../api/arguments.js';
import { right, type Verdict } from '../../api/verdict.js';
import { ownerArguments, resolveAttributes } from './attributes.js';
import { backupArgument } from './backup.js';
import { makedirs } from './parents.js';
import type { Source } from '../source/index.js';
import { keepContent, refuseOtherType, rewrite, showChanges, type DesiredFile } from './write.js';

/**
 * For a larger source, sizes are compared before hashes. That may take one more round trip, but hashing such
 * a file on the host would take longer.
 */
const LARGE_BYTES = 32 * 2 ** 20;

export const wholeFileArguments = {
  name: hostPath.describe('The file. If it is a symlink, its target is managed.'),
  mode: octalMode.optional().describe('Its permissions. Without it, those it has, or those of the umask.'),
  ...ownerArguments,
  makedirs,
  dir_mode: octalMode.optional().describe('The permissions of those directories.'),
  create: z.boolean().default(true).describe('With `false`, a missing file stays missing.'),
  check_cmd: plainText
    .min(1)
    .optional()
    .describe('Is given the path of the new file, and must accept it first.'),
  backup: backupArgument,
  show_changes: showChanges,
};

interface DesiredWholeFile extends DesiredFile {
  readonly replace?: boolean;
  readonly create?: boolean;
}

/** Implements `check` for a step that sets a file's whole content. Without `source`, it only has to exist. */
export async function checkWholeFile(
  host: Host,
  desired: DesiredWholeFile,
  source?: Source,
): Promise<Verdict> {
  const { name, replace = true, create = true } = desired;
  const compared = replace && source !== undefined;
  const large = (source?.size ?? 0) > LARGE_BYTES;
  let hashed = compared && !large ? host.hash(name) : undefined;
  const hashOnHost = async (): Promise<string | null> => (await (hashed ??= host.hash(name))).sha256;
  const [found, attributes] = await Promise.all([
    hashed ?? host.locate(name, { follow: true }),
    resolveAttributes(host, desired),
  ]);
  const { entry } = found;
  refuseOtherType(found);
  if (!entry && !create) return right('it does not exist, and "create" is false');
  if (entry && !compared) return keepContent(host, found, desired, attributes, 'it exists');

  const keep = (): Promise<Verdict> => keepContent(host, found, desired, attributes, 'it has this content');
  if (entry && source?.sha256 && (await hashOnHost()) === source.sha256) return keep();
  const content = (await source?.open(host)) ?? contentOf('');
  if (entry?.size === content.size) {
    const [sha256, wanted] = await Promise.all([hashOnHost(), content.sha256()]);
    if (sha256 === wanted) return keep();
  }
  const isUnhashed = large && entry?.size !== content.size;
  return rewrite(host, found, content, desired, attributes, {
    basedOn: entry && !isUnhashed ? await hashOnHost() : undefined,
    skipSecondCheck: isUnhashed,
  });
}
