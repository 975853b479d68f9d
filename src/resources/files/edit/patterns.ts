import { HostError } from '../../../platform/api/probe.js';
import { findMatchesBounded, PatternError, type Match, type Pattern } from '../../../python/regex/index.js';
import { ArgumentError } from '../../api/state.js';

/** Runs `translate`, and turns a mistake in a pattern, its flags or its replacement into a compile error. */
export function translated<Result>(argument: string, translate: () => Result): Result {
  try {
    return translate();
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw new ArgumentError(argument, `"${argument}" cannot be used: ${error.message}.`);
  }
}

/** Finds up to `most` matches in each text. A search that has to be given up becomes a HostError. */
export function search(pattern: Pattern, texts: readonly string[], most?: number): Promise<Match[][]> {
  return findMatchesBounded(pattern, texts, most).catch((error: unknown) => {
    throw error instanceof PatternError
      ? new HostError(`the pattern was given up: ${error.message}.`)
      : error;
  });
}

/** For each text, whether the pattern is found in it. */
export const foundIn = async (pattern: Pattern, texts: readonly string[]): Promise<boolean[]> =>
  (await search(pattern, texts, 1)).map((matches) => matches.length > 0);
