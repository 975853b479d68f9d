/** One apt source, from a one-line entry or a deb822 stanza. */
export interface AptSource {
  readonly type: string;
  readonly uri: string;
  readonly suite: string;
  readonly components: readonly string[];
  /** The options, by their names in the one-line format. A list value is joined with commas. */
  readonly options: Readonly<Record<string, string>>;
  readonly enabled: boolean;
  readonly comment?: string;
}

export interface AptEntry extends AptSource {
  /** The offsets of the entry in its file's text. */
  readonly start: number;
  readonly end: number;
  /** The stanza also has other sources or an embedded key, which rewriting it from this entry would lose. */
  readonly shared?: boolean;
}

const LINE =
  /^[ \t]*(#[# \t]*)?(deb(?:-src)?)[ \t]+(?:\[([^\]\n]*)\][ \t]*)?([\w+-]+:\S+)[ \t]+([^\s#]+)([^#\n]*)(?:#(.*))?(?:\n|$)/gm;
const STANZA = /^[A-Za-z].*(?:\n[ \t]*\S.*)*\n?/gm;
const OWN_FIELDS = ['types', 'uris', 'suites', 'components', 'enabled'];

/** The options that have another name in a deb822 stanza. */
const FIELD_NAMES = new Map([
  ['arch', 'Architectures'],
  ['lang', 'Languages'],
  ['target', 'Targets'],
  ['signed-by', 'Signed-By'],
]);

const wordsOf = (text = ''): string[] => text.match(/\S+/g) ?? [];

export const isStanzaFile = (path: string): boolean => path.endsWith('.sources');

export function lineEntries(text: string): AptEntry[] {
  return [...text.matchAll(LINE)].map((match) => {
    const [whole, hash, type = '', options, uri = '', suite = '', components, comment] = match;
    const pairs = wordsOf(options).map(
      (word) => [word.replace(/=.*/, ''), word.replace(/^[^=]*=?/, '')] as const,
    );
    return {
      type,
      uri,
      suite,
      components: wordsOf(components),
      options: Object.fromEntries(pairs),
      enabled: hash === undefined,
      comment: comment?.trim(),
      start: match.index,
      end: match.index + whole.length,
    };
  });
}

export function stanzaEntries(text: string): AptEntry[] {
  return [...text.matchAll(STANZA)].flatMap(({ 0: stanza, index: start }) => {
    const written = [...stanza.matchAll(/^([\w-]+):(.*(?:\n[ \t].*)*)/gm)];
    const fields = new Map(written.map(([, name = '', value]) => [name.toLowerCase(), wordsOf(value)]));
    const options = [...fields].filter(([name]) => !OWN_FIELDS.includes(name));
    const [types = [], uris = [], suites = [], components = [], enabled = []] = OWN_FIELDS.map((name) =>
      fields.get(name),
    );
    const common = {
      components,
      options: Object.fromEntries(options.map(([name, words]) => [optionFor(name), words.join(',')])),
      enabled: !/^(?:no|false|off)$/i.test(enabled.join('')),
      start,
      end: start + stanza.length,
      shared: types.length * uris.length * suites.length > 1 || stanza.includes('-----BEGIN'),
    };
    return types.flatMap((type) =>
      uris.flatMap((uri) => suites.map((suite) => ({ type, uri, suite, ...common }))),
    );
  });
}

const optionFor = (field: string): string =>
  [...FIELD_NAMES].find(([, name]) => name.toLowerCase() === field)?.[0] ?? field;

export function lineOf({ type, options, uri, suite, components, enabled, comment }: AptSource): string {
  const settings = Object.entries(options).map(([name, value]) => `${name}=${value}`);
  const words = [
    !enabled && '#',
    type,
    settings.length > 0 && `[${settings.join(' ')}]`,
    uri,
    suite,
    ...components,
  ];
  return `${[...words, comment && `# ${comment}`].filter(Boolean).join(' ')}\n`;
}

export function stanzaOf({ type, options, uri, suite, components, enabled, comment }: AptSource): string {
  const lines = [
    `Types: ${type}`,
    comment && `# ${comment}`,
    `URIs: ${uri}`,
    `Suites: ${suite}`,
    components.length > 0 && `Components: ${components.join(' ')}`,
    ...Object.entries(options).map(
      ([name, value]) => `${FIELD_NAMES.get(name) ?? name}: ${value.replaceAll(',', ' ')}`,
    ),
    !enabled && 'Enabled: no',
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
