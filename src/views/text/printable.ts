// Characters that move the cursor, start an escape sequence, end a line or reorder text. A tab is allowed.
const CONTROL = /(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const CONTROL_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
/** A quick test that most text fails, which then skips the slower `CONTROL` pattern. */
const UNUSUAL = /[^ -~│]/;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r' };

const hex = (character: string, digits: number): string =>
  character.charCodeAt(0).toString(16).padStart(digits, '0');

/** Escapes control characters, as in `\x1b`, so that the text stays on one line and cannot control a terminal. */
export function printable(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  return text.replace(
    CONTROL,
    (found) => NAMED[found] ?? (found <= '\xff' ? `\\x${hex(found, 2)}` : `\\u${hex(found, 4)}`),
  );
}

/**
 * Serialises a value as JSON that is safe to print. It also escapes C1 controls and bidirectional marks, which
 * `JSON.stringify` leaves as they are.
 */
export function printableJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(CONTROL_IN_JSON, (found) => `\\u${hex(found, 4)}`);
}
