/** A part of a secret that is shorter than this says little, and would match much else. */
const SHORTEST_PART = 6;

type Spelling = (text: string) => string;

const json: Spelling = (text) => JSON.stringify(text).slice(1, -1);
const unicodeEscape: Spelling = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** How the text looks between quotes, in JSON, a shell or YAML. */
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

/** The ways in which a secret may turn up in text. */
export function formsOf(secret: string): Set<string> {
  const bytes = Buffer.from(secret);
  const quoted = QUOTINGS.map((quote) => quote(secret));
  const parts = [
    ...secret.split('\n').map((line) => line.trim()),
    secret.toUpperCase(),
    secret.toLowerCase(),
    encodeURIComponent(bytes.toString()),
    bytes.toString('hex'),
    ...[0, 1, 2].flatMap((shift) => base64Within(bytes, shift)),
  ];
  return new Set([
    // A command is quoted for its shell, and then again in a message.
    ...quoted.flatMap((once) => QUOTINGS.map((quote) => quote(once))),
    bytes.toString('base64'),
    Buffer.from(`${secret}\n`).toString('base64'),
    ...parts.filter((part) => part.length >= SHORTEST_PART),
  ]);
}

/** The characters that these bytes alone decide, when they start `shift` bytes into a group of three. */
function base64Within(bytes: Buffer, shift: number): string[] {
  const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
  const [from, to] = [Math.ceil((shift * 4) / 3), Math.floor((shifted.length * 4) / 3)];
  return [shifted.toString('base64').slice(from, to), shifted.toString('base64url').slice(from, to)];
}
