/** The values to set in a section. Null removes a key, and undefined leaves it unchanged. */
export type Settings = Readonly<Record<string, string | null | undefined>>;

interface Style {
  readonly equals: string;
  /** A comment that is written only when the section is created. */
  readonly comment?: string;
}

/** The offsets of a section in `text`, excluding the comments and blank lines before the next section. */
function spanOf(text: string, name: string): [start: number, end: number] | undefined {
  const headers = [...text.matchAll(/^[ \t]*\[([^\]\n]*)\].*/gm)];
  const position = headers.findIndex((header) => header[1] === name);
  const start = headers[position]?.index;
  if (start === undefined) return undefined;
  const lines = text.slice(start, headers[position + 1]?.index).split(/(?<=\n)/);
  const last = lines.findLastIndex((line) => !/^\s*(?:[#;]|$)/.test(line));
  return [start, start + lines.slice(0, last + 1).join('').length];
}

export function sectionIn(text: string, name: string): string | undefined {
  const span = spanOf(text, name);
  return span && text.slice(...span);
}

export function withoutSection(text: string, name: string): string {
  const span = spanOf(text, name);
  return span
    ? withoutSection(text.slice(0, span[0]).replace(/\n\n$/, '\n') + text.slice(span[1]), name)
    : text;
}

/** Creates or updates a section. Keys that `settings` does not mention are unchanged. */
export function withSection(
  text: string,
  name: string,
  settings: Settings,
  { equals, comment }: Style,
): string {
  const span = spanOf(text, name);
  const old = span ? text.slice(...span) : `[${name}]\n${comment === undefined ? '' : `# ${comment}\n`}`;
  const section = Object.entries(settings).reduce(
    (result, [key, value]) => (value === undefined ? result : withKey(result, key, value, equals)),
    old,
  );
  if (span) return text.slice(0, span[0]) + section + text.slice(span[1]);
  return (text.trim() === '' ? '' : text.replace(/\n*$/, '\n\n')) + section;
}

const meaningOf = (value: string): string =>
  value
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(?:true|yes|on)$/i, '1')
    .replace(/^(?:false|no|off)$/i, '0');

function withKey(section: string, key: string, value: string | null, equals: string): string {
  // A value continues on the following indented lines, unless they are `key=value` lines themselves.
  const setting = new RegExp(String.raw`^[ \t]*${key}[ \t]*=(.*(?:\n[ \t]+(?!\w+[ \t]*=)\S.*)*)\n?`, 'gm');
  const found = [...section.matchAll(setting)];
  if (value !== null && found.length === 1 && meaningOf(found[0]?.[1] ?? '') === meaningOf(value))
    return section;
  const line = value === null ? '' : `${key}${equals}${value}\n`;
  if (found.length === 0) return line === '' ? section : section.replace(/\n?$/, '\n') + line;
  return section.replace(setting, (_whole, _value, at: number) => (at === found[0]?.index ? line : ''));
}
