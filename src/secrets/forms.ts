/**
 * A single line or another encoding of a secret is masked only from this length. A shorter one reveals
 * little, and would match much unrelated text.
 */
const SHORTEST_PART = 6;

type Spelling = (text: string) => string;

const json: Spelling = (text) => JSON.stringify(text).slice(1, -1);
const unicodeEscape: Spelling = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The ways in which JSON, shells and YAML escape text. */
const QUOTINGS: readonly Spelling[] = [
  (text) => text,
  json,
  (text) => json(text).replace(/[^ -~]/g, unicodeEscape),
  (text) => json(text).replace(/[^ -~]|[<>&']/g, unicodeEscape),
  (text) => text.replaceAll("'", `'\\''`),
  (text) => text.replaceAll("'", `'"'"'`),
  (text) => text.replaceAll("'", "''"),
  (text) => text.replace(/["$`\\]/g, '\\$&'),
  (text) => text.replace(/[^\w@%+=:./\P{ASCII}-]/gu, '\\$&'),
];

/**
 * Returns the forms of a secret: the spellings in which it may appear in output, such as quoted or encoded.
 */
export function formsOf(secret: string): Set<string> {
  const bytes = Buffer.from(secret);
  const quoted = [...new Set(QUOTINGS.map((quote) => quote(secret)))];
  const parts = [
    ...secret.split('\n').map((line) => line.trim()),
    secret.trim().replace(/\s+/g, ' '),
    secret.toUpperCase(),
    secret.toLowerCase(),
    encodeURIComponent(bytes.toString()),
    bytes.toString('hex'),
    ...[0, 1, 2].flatMap((shift) => base64Within(bytes, shift)),
  ];
  return new Set([
    // Quote twice, because a command is quoted for its shell and then again in a message.
    ...quoted.flatMap((once) => QUOTINGS.map((quote) => quote(once))),
    bytes.toString('base64'),
    Buffer.from(`${secret}\n`).toString('base64'),
    ...parts.filter((part) => part.length >= SHORTEST_PART),
  ]);
}

/**
 * Returns the base64 of `bytes` as it appears inside a longer encoded text, where they start `shift` bytes
 * into a group of three. The characters at both ends that depend on neighbouring bytes are left out.
 */
function base64Within(bytes: Buffer, shift: number): string[] {
  const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
  const [from, to] = [Math.ceil((shift * 4) / 3), Math.floor((shifted.length * 4) / 3)];
  return [shifted.toString('base64').slice(from, to), shifted.toString('base64url').slice(from, to)];
}
