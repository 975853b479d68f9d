/** The characters that Python counts as white space. JavaScript's `\s` differs slightly. */
export const SPACE = String.raw`[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]`;

const ONE_SPACE = new RegExp(SPACE);
const LINE_END = new RegExp(String.raw`(\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029])`);

const isStripped = (char: string, chars?: string): boolean =>
  chars === undefined ? ONE_SPACE.test(char) : chars.includes(char);

export function stripStart(text: string, chars?: string): string {
  let start = 0;
  for (const char of text) {
    if (!isStripped(char, chars)) break;
    start += char.length;
  }
  return text.slice(start);
}

export function stripEnd(text: string, chars?: string): string {
  let end = text.length;
  while (end > 0) {
    const start = end - ((text.codePointAt(end - 2) ?? 0) > 0xffff ? 2 : 1);
    if (!isStripped(text.slice(start, end), chars)) break;
    end = start;
  }
  return text.slice(0, end);
}

export const strip = (text: string, chars?: string): string => stripEnd(stripStart(text, chars), chars);

export const isAllSpace = (text: string): boolean => text !== '' && stripStart(text) === '';

export function splitLines(text: string, keepEnds = false): string[] {
  const parts = text.split(LINE_END);
  const lines: string[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [line = '', end] = [parts[index], parts[index + 1]];
    if (end !== undefined || line !== '') lines.push(keepEnds ? line + (end ?? '') : line);
  }
  return lines;
}
