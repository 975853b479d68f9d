import { indentOf, linesOf, spliced } from '../../files/edit/lines.js';

/** The section of the options above the first header. */
export const TOP = '';

interface Option {
  readonly section: string;
  readonly key: string;
  readonly at: number;
  /** The option's number of lines, including those that continue its value. */
  length: number;
  /** The text of its line before the value. Undefined for a key without a value. */
  readonly lead?: string;
  readonly value: string;
}

interface Document {
  readonly lines: readonly string[];
  readonly options: readonly Option[];
  /** The line of each section's last header. */
  readonly headers: ReadonlyMap<string, number>;
}

function parse(text: string, separator: string): Document {
  const lines = linesOf(text);
  const options: Option[] = [];
  const headers = new Map<string, number>();
  const sign = separator.trim();
  let section = TOP;
  for (const [at, line] of lines.entries()) {
    const bare = line.trim();
    if (/^(?:$|[#;])/.test(bare)) continue;
    const header = /^\[(.+?)\]\s*(?:$|[#;])/.exec(bare)?.[1];
    if (header !== undefined) {
      headers.set((section = header.trim()), at);
      continue;
    }
    const indent = indentOf(line);
    const cut = sign ? bare.indexOf(sign) : bare.search(/\s/);
    const last = options.at(-1);
    if (cut >= 0) {
      const rest = line.slice(indent.length + cut + sign.length);
      const lead = line.slice(0, line.length - rest.trimStart().length);
      options.push({ section, key: bare.slice(0, cut).trim(), at, length: 1, lead, value: rest.trim() });
    } else if (last?.lead && last.at + last.length === at && indent.length > indentOf(last.lead).length)
      last.length++;
    else options.push({ section, key: bare, at, length: 1, value: '' });
  }
  return { lines, options, headers };
}

/**
 * Sets an option. If it exists, only its value changes, and of several lines that set it one stays. A new option copies
 * the spacing of its neighbours.
 */
export function withOption(
  text: string,
  section: string,
  key: string,
  value: string,
  separator: string,
): string {
  const { lines, options, headers } = parse(text, separator);
  const siblings = options.filter((option) => option.section === section);
  const model =
    siblings.findLast((option) => option.lead && option.value) ??
    options.findLast((option) => option.lead && option.value);
  const joint = model?.lead?.trimStart().slice(model.key.length) ?? (separator === '=' ? ' = ' : separator);
  const fresh = (indent: string): string => (indent + key + joint + value).trimEnd();

  const own = siblings.filter((option) => option.key === key);
  if (own.length > 0) {
    const isRight = (option: Option): boolean => option.value === value && option.length === 1;
    if (own.every(isRight)) return text;
    const kept = own.find(isRight) ?? own[0];
    return spliced(
      text,
      own.flatMap((option) => {
        const { at, length, lead, value: old } = option;
        if (option !== kept) return [{ at, remove: length }];
        const line = lead && old ? (lead + value).trimEnd() : fresh(indentOf(lines[at]));
        return isRight(option) ? [] : [{ at, remove: length, insert: [line] }];
      }),
    );
  }
  const [last, header] = [siblings.at(-1), headers.get(section)];
  if (last) return spliced(text, [{ at: last.at + last.length, insert: [fresh(indentOf(lines[last.at]))] }]);
  if (header !== undefined || section === TOP)
    return spliced(text, [{ at: (header ?? -1) + 1, insert: [fresh('')] }]);
  return withOption(withSection(text, section, separator), section, key, value, separator);
}

export function withSection(text: string, section: string, separator: string): string {
  const { lines, headers } = parse(text, separator);
  if (section === TOP || headers.has(section)) return text;
  return spliced(text, [
    { at: lines.length, insert: [...(lines.at(-1)?.trim() ? [''] : []), `[${section}]`] },
  ]);
}

export function withoutOptions(
  text: string,
  section: string,
  unwanted: (key: string) => boolean,
  separator: string,
): string {
  const gone = parse(text, separator).options.filter(
    (option) => option.section === section && unwanted(option.key),
  );
  return spliced(
    text,
    gone.map(({ at, length }) => ({ at, remove: length })),
  );
}
