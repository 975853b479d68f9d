// Applies a unified diff to text, and tells whether it has been applied already.
import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from 'diff';
import { HostError } from '../../../platform/api/probe.js';
import { right, type Right } from '../../api/verdict.js';
import { decodeFile } from './encoding.js';
import { withLf } from './line-ends.js';

/** The part of a patch that is about one file. */
export interface FilePatch extends StructuredPatch {
  /** The file's path, as the patch has it. */
  readonly name: string;
  readonly creates: boolean;
  readonly removes: boolean;
}

/** git calls a missing file /dev/null, and `diff -N` dates it to the start of 1970 in the local time zone. */
const isMissing = (name: string | undefined, date = ''): boolean =>
  name === '/dev/null' || Date.parse(date) === 0;

function parsed(text: string): StructuredPatch[] {
  try {
    return parsePatch(text).filter((patch) => patch.hunks.length > 0 || patch.isGit);
  } catch (error) {
    throw new HostError(`The patch is damaged, or not a unified diff: ${(error as Error).message}`);
  }
}

export function filePatchesIn(bytes: Uint8Array): FilePatch[] {
  const text = withLf(decodeFile(bytes)?.text ?? '');
  const patches = parsed(text);
  if (patches.length === 0)
    throw new HostError('The source is not a unified diff. Make it with "diff -u" or "git diff".');
  if (/^(?:Binary files .* differ|GIT binary patch)$/m.test(text))
    throw new HostError(
      'The patch changes a binary file, which file.patch cannot. Use file.managed for that.',
    );
  return patches.map((patch) => {
    const { oldFileName, newFileName, oldMode, newMode = '100644', hunks } = patch;
    const [creates, removes] = [
      isMissing(oldFileName, patch.oldHeader),
      isMissing(newFileName, patch.newHeader),
    ];
    const name = (removes ? oldFileName : newFileName) ?? '';
    const setsMode = creates
      ? newMode !== '100644'
      : !removes && oldMode !== undefined && oldMode !== newMode;
    if (patch.isRename || patch.isCopy || setsMode || hunks.length === 0)
      throw new HostError(
        `The patch renames or copies ${name}, sets its mode, or has no lines for it. file.patch changes only text.`,
      );
    return { ...patch, name, creates, removes };
  });
}

/** How many lines in all the hunks' old sides lie from where the patch says. Each must be in `lines`. */
function offsetOf(lines: readonly string[], { hunks }: StructuredPatch): number {
  const offsets = hunks.map((hunk) => {
    const old = hunk.lines.filter((line) => !/^[+\\]/.test(line)).map((line) => line.slice(1));
    return lines.reduce(
      (least, _, at) =>
        old.every((line, index) => lines[at + index] === line)
          ? Math.min(least, Math.abs(at + 1 - hunk.oldStart))
          : least,
      Infinity,
    );
  });
  return offsets.reduce((sum, offset) => sum + offset, 0);
}

/** The patched text, or `right` if `text` is that already. Every line of context must match. */
export function patched(text: string, patch: FilePatch): string | Right {
  const applied = right('the patch is applied');
  const reverse = reversePatch(patch);
  const [forwards, backwards] = [applyPatch(text, patch), applyPatch(text, reverse)];
  if (patch.removes) {
    if (forwards === '' || text === '') return '';
    throw new HostError('it differs from the file that the patch removes.');
  }
  if (patch.creates && text !== '') {
    if (backwards === '') return applied;
    throw new HostError('it exists, and differs from the file that the patch creates.');
  }
  if (forwards === false) {
    if (backwards !== false) return applied;
    throw new HostError('the patch does not fit it, and has not been applied to it either.');
  }
  if (backwards === false) return forwards;
  // Both directions fit, as when the patch only adds lines at an end of the file. The one that fits nearer to the
  // patch's line numbers is meant, or else the one that matches more lines.
  const lines = text.split('\n');
  const growth = patch.hunks.reduce((sum, { oldLines, newLines }) => sum + newLines - oldLines, 0);
  return (offsetOf(lines, patch) - offsetOf(lines, reverse) || growth) > 0 ? applied : forwards;
}
