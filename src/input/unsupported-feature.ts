import type { Problem } from './problem.js';

/** Something of Salt's that a tree uses and tssh lacks. */
export interface UnsupportedFeature {
  readonly kind:
    | 'state function'
    | 'argument'
    | 'module call'
    | 'template function'
    | 'filter'
    | 'renderer'
    | 'grain'
    | 'external pillar'
    | 'setting';
  readonly name: string;
}

/** An unsupported feature with every line that uses it, as `tssh validate` reports it. */
export interface Unsupported extends UnsupportedFeature {
  readonly count: number;
  readonly places: readonly { readonly file: string; readonly line: number }[];
  /** How many hosts it stops. */
  readonly hosts: number;
  /** False if it stands only in branches or files that no host takes. It is then a warning. */
  readonly isReached: boolean;
}

/** How far a Salt tree's hosts are from running under tssh. */
export interface Migration {
  /** The hosts whose states compile. */
  readonly ready: readonly string[];
  /** The hosts that need something that tssh lacks, or whose states have a mistake. */
  readonly stopped: readonly string[];
  /** The hosts that failed for a reason that their real facts and answers may remove. */
  readonly undecided: readonly { readonly host: string; readonly problem: Problem }[];
  /** What to mend first, and the hosts that then have no known obstacle. Each item builds on those before it. */
  readonly next: readonly { readonly needs: readonly string[]; readonly frees: readonly string[] }[];
  /** The tree's own Python modules, with what is used of each and how many hosts that stops. */
  readonly pythonModules: readonly {
    readonly file: string;
    readonly uses: readonly Unsupported[];
    readonly hosts: number;
  }[];
  /** False if the facts were made up. */
  readonly hasGivenFacts: boolean;
  /** The functions and commands whose answers were made up for the hosts that are ready. */
  readonly guessed: readonly string[];
}
