// Everything but the tab that moves the cursor, starts an escape sequence, ends a line or reorders one.
const CONTROL = /(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const CONTROL_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
/** Far quicker to rule out. */
const UNUSUAL = /[^ -~│]/;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r' };

const hex = (character: string, digits: number): string =>
  character.charCodeAt(0).toString(16).padStart(digits, '0');

/** One line of text that can't act on a terminal: what would is spelled out, as in `\x1b`. */
export function printable(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  return text.replace(
    CONTROL,
    (found) => NAMED[found] ?? (found <= '\xff' ? `\\x${hex(found, 2)}` : `\\u${hex(found, 4)}`),
  );
}

/** JSON that parses to the same value and is safe to show. `JSON.stringify` alone lets C1 and bidi through. */
export function printableJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(CONTROL_IN_JSON, (found) => `\\u${hex(found, 4)}`);
}
