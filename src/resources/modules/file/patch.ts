import { posix } from 'node:path';
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { editedPath } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { editFile } from '../../files/edit/index.js';
import { combineVerdicts } from '../../files/edit/line-edit.js';
import { filePatchesIn, patched, type FilePatch } from '../../files/edit/patch.js';
import { prepareSource, sourceArguments } from '../../files/source/index.js';
import { templateArguments } from '../../files/source/template.js';
import { showChanges } from '../../files/write/write.js';

const STRIP_OPTION = /^(?:-p\s*|--strip[= ])(\d+)$/;

/** The path of a patched file below the directory. As for `patch`, without `strip` only its last part counts. */
function relativePath({ name }: FilePatch, strip: number | undefined): string {
  const parts = name.split(/\/+/).slice(strip ?? -1);
  if (parts.length === 0)
    throw new HostError(`"strip: ${strip ?? ''}" leaves nothing of ${name} in the patch.`);
  if (parts[0] === '' || parts.includes('..'))
    throw new HostError(`The patch names ${name}, which is outside the directory. Give a larger "strip".`);
  return posix.join(...parts);
}

async function checkFile(
  host: Host,
  name: string,
  patch: FilePatch,
  show_changes: boolean,
): Promise<Verdict> {
  const { path, entry } = await host.locate(name, { follow: false });
  if (!entry && patch.removes) return right('it is removed');
  if (!entry && !patch.creates)
    return cannot(`${name} does not exist. Check "strip", or create it in an earlier step.`);
  const options = { name, show_changes, ifMissing: 'create', makedirs: true } as const;
  const verdict = await editFile(host, options, (text) => patched(text, patch));
  if (!entry || !patch.removes) return verdict;
  // The edit has shown that the file holds just what the patch removes.
  return change({
    todo: 'remove the file',
    done: 'removed the file',
    changes: { contents: { old: `${entry.size} bytes`, new: null } },
    operations: [{ kind: 'remove', path, basedOn: entry.type, identity: entry.identity }],
  });
}

/** One verdict for the files of a directory, in which each file's change stands under its path. */
function forDirectory(paths: readonly string[], verdicts: readonly Verdict[]): Verdict {
  const all = combineVerdicts('the patch is applied', ...verdicts);
  if (all.kind !== 'change') return all;
  const changed = verdicts.flatMap((verdict, index) =>
    verdict.kind === 'change' ? [{ path: paths[index] ?? '', changes: verdict.changes }] : [],
  );
  const diffs = changed.flatMap(({ changes: { diff } }) =>
    typeof diff === 'string' ? [diff.trimEnd()] : [],
  );
  const what = changed.map(({ path }) => path).join(', ');
  return change({
    todo: `patch ${what}`,
    done: `patched ${what}`,
    changes: {
      ...Object.fromEntries(changed.map(({ path, changes }) => [`./${path}`, changes.contents ?? null])),
      ...(diffs.length > 0 && { diff: `${diffs.join('\n')}\n` }),
    },
    // Two new files may need the same new directory.
    operations: [
      ...new Map(all.operations.map((each) => ['path' in each ? each.path : each, each])).values(),
    ],
  });
}

export const filePatch = defineState({
  name: 'file.patch',
  summary: 'A unified diff has been applied to a file, or to the files of a directory.',
  example: '/srv/shop:\n  file.patch:\n    - source: /srv/patches/timeout.patch\n    - strip: 1\n',
  platforms: ['posix'],
  effects: 'files',
  schema: z.strictObject({
    name: absolutePath.describe('The file, or the directory that holds the files which the patch names.'),
    ...sourceArguments,
    ...templateArguments,
    strip: z
      .int()
      .min(0)
      .optional()
      .describe(
        "For a directory: how many leading parts to take off the patch's paths. Without it, all but the last.",
      ),
    options: z
      .string()
      .trim()
      .refine(
        (text) => text === '' || STRIP_OPTION.test(text),
        'can only be -pN, since tssh applies the patch itself',
      )
      .optional()
      .describe('`-pN`, in place of `strip`.'),
    show_changes: showChanges,
  }),
  async prepare({ name, source, strip, options = '', show_changes, ...args }, tree) {
    if (source === undefined) throw new ArgumentError('source', 'file.patch needs "source", the patch.');
    const level = STRIP_OPTION.exec(options)?.[1];
    return {
      name,
      show_changes,
      strip: level ? Number(level) : strip,
      source: await prepareSource(source, args, tree),
    };
  },
  owns: ({ name }) => [editedPath(name)],
  async check({ name, source, strip, show_changes }, host) {
    const [{ entry }, content] = await Promise.all([host.locate(name, { follow: true }), source.open(host)]);
    const patches = filePatchesIn(await content.bytes());
    if (entry?.type !== 'directory') {
      const [only] = patches;
      if (only && patches.length === 1) return checkFile(host, name, only, show_changes);
      return cannot(`The patch changes ${patches.length} files, and ${name} is not a directory.`);
    }
    const paths = patches.map((patch) => relativePath(patch, strip));
    const twice = paths.find((path, index) => paths.indexOf(path) !== index);
    if (twice !== undefined)
      return cannot(`The patch changes ${twice} twice. Check "strip", or make one diff of all its changes.`);
    const verdicts = patches.map((patch, index) =>
      checkFile(host, posix.join(name, paths[index] ?? ''), patch, show_changes),
    );
    return forDirectory(paths, await Promise.all(verdicts));
  },
});
