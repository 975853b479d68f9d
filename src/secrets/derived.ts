// Decides which results of a function are secrets, given the texts that went into it.
import { MASK, type Masker } from './masker.js';

/** A shorter result says little about the secret, and masking it would hide much unrelated text. */
const SHORTEST_DERIVED = 4;
/** A number below this is more likely a length or a position than a secret. */
const SMALLEST_NUMBER = 100_000;
/** The words that serializers add by themselves. */
const KEYWORDS = ['true', 'false', 'null', 'none'];

/** Splits text into its words, in lower case. An escape, as in JSON, counts as the character that it stands for. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|[nrt])/gi, (_, long?: string, short?: string) =>
      String.fromCharCode(parseInt(long ?? short ?? '20', 16)),
    )
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether a number that a function returned is large enough to be worth following. */
export const isLargeNumber = (value: number | bigint): boolean =>
  value >= SMALLEST_NUMBER || value <= -SMALLEST_NUMBER;

export interface Derivation {
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** The function was also given pieces of a secret that are too short to mask. They are not among `inputs`. */
  readonly fromPieces?: boolean;
}

/**
 * If a secret went into a function, learns what came out. Left out are the lines that only repeat known secrets and
 * the words around them, so that one password in a serialized map does not hide the whole map.
 *
 * Returns true if some output was too short to mask, so that the caller can go on following it.
 */
export function learnDerived(secrets: Masker, { inputs, outputs, fromPieces }: Derivation): boolean {
  if (!fromPieces && !inputs.some((text) => secrets.holdsSecret(text))) return false;
  const publicText = inputs.map((text) => secrets.mask(text)).join('\n');
  const publicWords = new Set([...KEYWORDS, ...wordsOf(publicText)]);
  const publicLines = new Set(publicText.split('\n').map((line) => line.trim()));
  const isPublic = (line: string): boolean => {
    const rest = secrets.mask(line);
    const words = wordsOf(rest);
    if (words.length > 0) return words.every((word) => publicWords.has(word));
    return rest.includes(MASK) || line.trim() === '' || publicLines.has(line.trim());
  };

  const derived = outputs.flatMap((text) => runsOfLines(text, (line) => !isPublic(line)));
  const long = derived.filter((text) => text.replace(/\s/g, '').length >= SHORTEST_DERIVED);
  for (const text of long) secrets.learn(text);
  return long.length < derived.length;
}

/** Returns each run of neighbouring lines that pass `test`, as one text. */
function runsOfLines(text: string, test: (line: string) => boolean): string[] {
  const runs: string[][] = [[]];
  for (const line of text.split('\n')) {
    if (test(line)) runs.at(-1)?.push(line);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0).map((run) => run.join('\n').trim());
}
