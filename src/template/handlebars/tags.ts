// Scans a template's tags before it is parsed.
/**
 * Inserted between a tag and an adjacent `\`, `{` or `}`, and removed after parsing. It is a Unicode noncharacter.
 */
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
 * Inserts SEPARATOR where Handlebars would misread a tag's neighbour. Without it, the backslash in `C:\{{x}}`
 * escapes the tag, and the last three braces of `{"a":{{x}}}` are one token.
 */
export function separateTags(text: string): string {
  return text.replace(TAG, (tag: string, _raw: unknown, offset: number) => {
    const before = text[offset - 1] === '\\' || text[offset - 1] === '{' ? SEPARATOR : '';
    const after = text[offset + tag.length] === '}' ? SEPARATOR : '';
    return before + tag + after;
  });
}

interface Nesting {
  /** The innermost block that is opened and never closed. */
  readonly unclosed?: { readonly name: string; readonly offset: number };
  /** The offset of the first tag that lies deeper than the limit. */
  readonly tooDeepAt?: number;
}

/**
 * Checks how deeply blocks and helpers are nested. It runs before parsing, because Handlebars' parser takes
 * quadratic time on deep nesting.
 */
export function nestingOf(text: string, limit: number): Nesting {
  const open: { name: string; offset: number; depthOutside: number }[] = [];
  let depth = 0;
  for (const { 0: tag, index: offset } of text.matchAll(TAG)) {
    if (/^\{\{(?:~?!|\{\{)/.test(tag)) continue;
    const name = /^\{\{~?[#^]\s*([^\s}~]+)/.exec(tag)?.[1];
    if (name) open.push({ name, offset, depthOutside: depth++ });
    else if (/^\{\{~?\s*else\s+\w/.test(tag)) depth++;
    else if (/^\{\{~?\//.test(tag)) depth = open.pop()?.depthOutside ?? 0;
    if (depth + parenthesisDepth(tag) > limit) return { tooDeepAt: offset };
  }
  return { unclosed: open.at(-1) };
}

function parenthesisDepth(tag: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of tag.matchAll(/"(?:\\"|[^"])*"|'(?:\\'|[^'])*'|[()]/g)) {
    if (token === '(') deepest = Math.max(deepest, ++depth);
    else if (token === ')') depth--;
  }
  return deepest;
}
