/** Set between a tag and a neighbour that Handlebars would take for part of it. A Unicode noncharacter. */
export const SEPARATOR = '\uFDD0';

const INSIDE = String.raw`(?:"(?:\\"|[^"])*"|'(?:\\'|[^'])*'|[^"'{}])*`;
const TAG = new RegExp(
  [
    String.raw`\{\{\{\{(\w+)\}\}\}\}[^]*?(?:\{\{\{\{/\1\}\}\}\}|$)`,
    String.raw`\{\{~?!--[^]*?(?:--~?\}\}|$)`,
    String.raw`\{\{~?![^]*?(?:\}\}|$)`,
    String.raw`\{\{~?\{${INSIDE}\}~?\}\}`,
    String.raw`\{\{${INSIDE}\}\}`,
  ].join('|'),
  'g',
);

/**
 * Handlebars reads `C:\{{x}}` as an escape, and the last braces of `{"a":{{x}}}` as one token. With a
 * separator between them, both mean what they seem to.
 */
export function separateTags(text: string): string {
  return text.replace(TAG, (tag: string, _raw: unknown, offset: number) => {
    const before = text[offset - 1] === '\\' || text[offset - 1] === '{' ? SEPARATOR : '';
    const after = text[offset + tag.length] === '}' ? SEPARATOR : '';
    return before + tag + after;
  });
}

/** The innermost block that is opened and never closed. */
export function unclosedBlock(text: string): { name: string; offset: number } | undefined {
  const open: { name: string; offset: number }[] = [];
  for (const { 0: tag, index } of text.matchAll(TAG)) {
    const name = /^\{\{~?#\s*([^\s}~]+)/.exec(tag)?.[1];
    if (name) open.push({ name, offset: index });
    else if (/^\{\{~?\//.test(tag)) open.pop();
  }
  return open.at(-1);
}
