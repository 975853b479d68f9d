import { HostError } from '../../../platform/api/probe.js';
import {
  isStanzaFile,
  lineEntries,
  lineOf,
  stanzaEntries,
  stanzaOf,
  type AptEntry,
  type AptSource,
} from './apt-entries.js';

export const entriesOf = (path: string, text: string): AptEntry[] =>
  isStanzaFile(path) ? stanzaEntries(text) : lineEntries(text);
const textOf = (path: string, source: AptSource): string =>
  isStanzaFile(path) ? stanzaOf(source) : lineOf(source);

export const sameUri = (one: AptSource, other: AptSource): boolean =>
  one.uri.replace(/\/+$/, '') === other.uri.replace(/\/+$/, '');

/** Whether two sources share a type, URI, suite and component, so that apt would fetch the same lists for both. */
export const overlaps = (one: AptSource, other: AptSource): boolean =>
  one.type === other.type &&
  one.suite === other.suite &&
  sameUri(one, other) &&
  (one.components.length === 0 ||
    other.components.length === 0 ||
    one.components.some((name) => other.components.includes(name)));

const essenceOf = ({ components, options, enabled }: AptSource): string =>
  JSON.stringify([components.toSorted(), Object.entries(options).map(String).sort(), enabled]);

export interface PlacementOptions {
  /** Remove other repositories from the file. */
  readonly clean: boolean;
  /** The entry was found in a file that the step does not own, so its other components and options stay. */
  readonly adopted: boolean;
}

export function withSource(
  path: string,
  text: string,
  source: AptSource,
  { clean, adopted }: PlacementOptions,
): string {
  const entries = entriesOf(path, text);
  const matching = entries.filter((entry) => overlaps(entry, source));
  const active = matching.filter(({ enabled }) => enabled);
  const own = active.length > 0 ? active : matching.slice(0, 1);
  const wanted = (adopted ? own : []).reduce(merged, source);
  const [first, ...repeats] = own;
  const isThere = first && repeats.length === 0 && essenceOf(first) === essenceOf(wanted);
  // `clean` leaves entries with the same URI, because other steps may add that repository's other suites to this
  // file.
  if (clean && !(isThere && entries.every((entry) => sameUri(entry, source)))) return textOf(path, wanted);
  if (isThere) return text;
  if (first)
    return replaced(
      text,
      own.map((entry) => [entry, entry === first ? textOf(path, wanted) : '']),
    );
  const gap = isStanzaFile(path) ? '\n\n' : '\n';
  return (text.trim() === '' ? '' : text.replace(/\n*$/, gap)) + textOf(path, wanted);
}

const merged = (source: AptSource, entry: AptEntry): AptSource => ({
  ...source,
  components: [...new Set([...entry.components, ...source.components])],
  options: { ...entry.options, ...source.options },
  comment: source.comment ?? entry.comment,
});

/** Removes the components of `source` from the matching entries. An entry is removed when it has none left. */
export function withoutSource(path: string, text: string, source: AptSource): string {
  const matching = entriesOf(path, text).filter((entry) => entry.enabled && overlaps(entry, source));
  return replaced(
    text,
    matching.map((entry) => {
      const components = entry.components.filter((name) => !source.components.includes(name));
      return [
        entry,
        components.length > 0 && source.components.length > 0 ? textOf(path, { ...entry, components }) : '',
      ];
    }),
  );
}

function replaced(text: string, replacements: readonly [AptEntry, string][]): string {
  return replacements.reduceRight((result, [{ start, end, shared, uri }, replacement]) => {
    if (shared)
      throw new HostError(
        `the stanza of ${uri} has several sources, or a key. Manage the whole file with file.managed.`,
      );
    return result.slice(0, start) + replacement + result.slice(end);
  }, text);
}
