// Python's `textwrap`.

interface WrapOptions {
  readonly width: number;
  readonly breakWords: boolean;
  readonly atHyphens: boolean;
}

const LETTER = String.raw`[\p{L}_]`;
const WORD = String.raw`[\p{L}\p{N}_]`;
const DASH = String.raw`(?<=[\p{L}\p{N}_!"'&.,?])(?=--+${WORD})|(?<=[\p{L}\p{N}_!"'&.,?]--+)(?=${WORD})`;
const HYPHEN = `(?<=${LETTER}-?${LETTER}-)(?=${LETTER}-?${LETTER})`;
const SPACE_BOUNDARY = String.raw`(?<=[\t-\r ])(?![\t-\r ])|(?<![\t-\r ])(?=[\t-\r ])`;
const BREAKS = {
  atSpaces: new RegExp(SPACE_BOUNDARY),
  atHyphens: new RegExp(`${SPACE_BOUNDARY}|${DASH}|${HYPHEN}`, 'u'),
};

const isBlank = (chunk: readonly string[] | undefined): boolean => chunk?.join('').trim() === '';

export function wrapLine(text: string, { width, breakWords, atHyphens }: WrapOptions): string[] {
  const waiting = text
    .split(atHyphens ? BREAKS.atHyphens : BREAKS.atSpaces)
    .map((chunk) => Array.from(chunk))
    .reverse();
  const lines: string[] = [];
  while (waiting.length > 0) {
    if (lines.length > 0 && isBlank(waiting.at(-1))) waiting.pop();
    const line: string[][] = [];
    let room = width;
    for (let next; (next = waiting.at(-1)) && next.length <= room; waiting.pop()) {
      line.push(next);
      room -= next.length;
    }
    const long = waiting.at(-1);
    if (long && long.length > width) {
      if (breakWords) line.push(long.splice(0, atHyphens ? afterHyphen(long.slice(0, room)) : room));
      else if (line.length === 0) line.push(...waiting.splice(-1));
    }
    if (isBlank(line.at(-1))) line.pop();
    if (line.length > 0) lines.push(line.flat().join(''));
  }
  return lines;
}

function afterHyphen(fitting: readonly string[]): number {
  const hyphen = fitting.lastIndexOf('-');
  return hyphen > 0 && fitting.slice(0, hyphen).some((char) => char !== '-') ? hyphen + 1 : fitting.length;
}
