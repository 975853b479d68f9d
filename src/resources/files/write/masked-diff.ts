// The diff of a file that holds a secret. The host's side may hold old secrets that this run does not know, so masking
// is not enough: a line is shown only where there is a reason to believe that it is public.
import type { StructuredPatch } from 'diff';
import type { Host } from '../../../platform/api/host.js';
import { wordsOf } from '../../../secrets/derived.js';
import { MASK } from '../../../secrets/masker.js';

interface Line {
  readonly text: string;
  /** The text before its value, such as `port = `. Empty if it has none, or if a secret begins there. */
  readonly key: string;
  readonly holdsSecret: boolean;
}

const KEY = /^(?:[^=:]*[=:]\s*|\s*\S+\s+(?=\S))/;
/** A value such as `8080`, `30s` or `off`. */
const SHORT_SETTING = /^["']?(?:\d{1,5}[a-z]{0,2}|[a-z]{1,5})["']?[;,]?$/i;

/**
 * Hides the lines of `patch` that hold, or may have held, a secret. `written` is the text that the step itself
 * supplies. It is undefined if all of the new file comes from the controller.
 */
export function maskPatch(
  host: Host,
  patch: StructuredPatch,
  [oldText, newText]: readonly [string, string],
  written: string | undefined,
): StructuredPatch {
  const [before, after] = [linesIn(host, oldText), linesIn(host, newText)];
  const ownWords = new Set(written === undefined ? [] : wordsOf(withoutSecrets(host, written)));
  const isOwn = (text: string): boolean =>
    written === undefined || wordsOf(text).every((word) => ownWords.has(word));
  const isPublic = ({ text, holdsSecret }: Line): boolean => !holdsSecret && isOwn(text);

  const publicLines = new Set(after.filter(isPublic).map(({ text }) => text.trim()));
  const publicKeys = new Set(after.map(({ key }) => key).filter(isOwn));
  const secretKeys = new Set([...before, ...after].filter((line) => line.holdsSecret).map(nameOf));
  const hidden = ({ key }: Line): string => (publicKeys.has(key) ? key : '') + MASK;

  const showNew = (line: Line): string => (isPublic(line) ? line.text : hidden(line));
  const showOld = (line: Line): string => {
    const { text, key, holdsSecret } = line;
    const isSetting =
      key !== '' &&
      publicKeys.has(key) &&
      !secretKeys.has(nameOf(line)) &&
      SHORT_SETTING.test(text.slice(key.length).trim());
    const isShown = text.trim() === '' || publicLines.has(text.trim()) || isSetting;
    return isShown && !holdsSecret ? text : hidden(line);
  };

  const hunks = patch.hunks.map((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const lines = hunk.lines.map((marked) => {
      const mark = marked.charAt(0);
      // "\ No newline at end of file" is a line of neither file.
      if (mark === '\\') return marked;
      const old = mark === '+' ? undefined : before[oldAt++];
      const fresh = mark === '-' ? undefined : after[newAt++];
      if (old && (!fresh || old.holdsSecret)) return mark + showOld(old);
      return mark + (fresh ? showNew(fresh) : MASK);
    });
    return { ...hunk, lines };
  });
  return { ...patch, hunks };
}

const nameOf = ({ key }: Line): string => wordsOf(key).join(' ');

function withoutSecrets(host: Host, text: string): string {
  const spans = host.secretsIn(text);
  const starts = [0, ...spans.map(([, end]) => end)];
  return starts.map((start, index) => text.slice(start, spans[index]?.[0])).join(' ');
}

function linesIn(host: Host, text: string): Line[] {
  const lines = text.split('\n');
  // A secret of several lines may have been indented, so look at the lines without their indentation too.
  const bare = lines.map((line) => line.trimStart());
  const [inLines, inBare] = [secretStarts(host, lines), secretStarts(host, bare)];
  return lines.map((line, index) => {
    const indent = line.length - (bare[index]?.length ?? 0);
    const start = Math.min(inLines[index] ?? Infinity, indent + (inBare[index] ?? Infinity));
    const key = KEY.exec(line)?.[0] ?? '';
    return { text: line, key: key.length <= start ? key : '', holdsSecret: start !== Infinity };
  });
}

/** For each line, the offset in it at which the first secret begins or goes on. Undefined if it has none. */
function secretStarts(host: Host, lines: readonly string[]): (number | undefined)[] {
  const spans = host.secretsIn(lines.join('\n'));
  let [next, lineStart] = [0, 0];
  return lines.map((line) => {
    const from = lineStart;
    lineStart += line.length + 1;
    while ((spans[next]?.[1] ?? Infinity) <= from) next++;
    const start = spans[next]?.[0] ?? Infinity;
    return start < from + line.length ? Math.max(0, start - from) : undefined;
  });
}
