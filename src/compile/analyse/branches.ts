import type { Problem } from '../../input/problem.js';
import type { Assumptions, Finding } from '../../template/renderer.js';
import type { CompileContext } from '../model/context.js';

/** The answers to the first unknown conditions that are met, and then one answer to all others. */
interface Choices {
  readonly answers: readonly boolean[];
  readonly rest: boolean;
  /** The block whose other branch it was made to enter. */
  readonly flipped?: { readonly site: object; readonly answer: boolean };
}

export interface TrialResult {
  readonly context: CompileContext;
  /** The tree read something that is not known. */
  readonly readUnknown: boolean;
  /** Every branch that was met has now been entered, on this route or an earlier one. */
  readonly covered: boolean;
}

export type Trial = (assumptions: Assumptions) => Promise<CompileContext>;

/** Once every branch has been entered, this many more routes try them in other combinations. */
const EXTRA_TRIALS = 16;
const MAX_TRIALS = 200;
/** A loop may meet one block thousands of times. */
const MAX_FLIPS_PER_SITE = 4;

/** Walks the tree with every unknown condition true, then false, and then with single ones turned. */
export async function* explore(trial: Trial): AsyncGenerator<TrialResult> {
  const entered = new Map<object, Set<boolean>>();
  const isNew = ({ flipped }: Choices): boolean =>
    !flipped || !entered.get(flipped.site)?.has(flipped.answer);
  let waiting: Choices[] = [{ answers: [], rest: true }];
  let further = 0;

  for (let count = 0; count < MAX_TRIALS; count++) {
    const choices = waiting.find(isNew) ?? (further++ < EXTRA_TRIALS ? waiting[0] : undefined);
    if (!choices) return;
    waiting = waiting.filter((other) => other !== choices);

    const answers: boolean[] = [];
    const visits = new Map<object, number>();
    let readUnknown = false;
    const context = await trial({
      noteUnknown: () => (readUnknown = true),
      decide(site) {
        const answer = choices.answers[answers.length] ?? choices.rest;
        entered.set(site, (entered.get(site) ?? new Set<boolean>()).add(answer));
        const visit = (visits.get(site) ?? 0) + 1;
        visits.set(site, visit);
        if (count === 0 && answers.length === 0) waiting.push({ answers: [false], rest: false });
        else if (answers.length >= choices.answers.length && visit <= MAX_FLIPS_PER_SITE) {
          waiting.push({
            answers: [...answers, !answer],
            rest: choices.rest,
            flipped: { site, answer: !answer },
          });
        }
        answers.push(answer);
        return answer;
      },
    });
    yield { context, readUnknown, covered: !waiting.some(isNew) };
  }
}

export const problemKey = ({ message, at }: Problem): string =>
  `${at?.file ?? ''}:${at?.line ?? 0}:${withoutHint(message)}`;

/** The nearest name depends on which steps a route brings in. */
const withoutHint = (message: string): string =>
  message.replace(/ (?:Did you mean|Is the state|Add it to).*$/, '');

/** Each problem once, a file's own together and by line. */
export function distinctProblems(findings: readonly Finding[]): Problem[] {
  const unique = [...new Map(findings.map((finding) => [problemKey(finding), finding])).values()];
  const files = new Map([...new Set(unique.map(({ at }) => at?.file))].map((file, index) => [file, index]));
  const fileRank = ({ at }: Problem): number => files.get(at?.file) ?? 0;
  return unique
    .sort((a, b) => fileRank(a) - fileRank(b) || (a.at?.line ?? 0) - (b.at?.line ?? 0))
    .map(({ message, at }) => (at ? { message, at } : { message }));
}

/** Keeps the findings that every route brings out. */
export class CommonFindings {
  #ofRendered: readonly Finding[] | undefined;
  #ofAll: readonly Finding[] | undefined;

  add({ findings, unrendered }: CompileContext): void {
    const keys = new Set(findings.map(problemKey));
    const narrow = (kept: readonly Finding[] = findings): Finding[] =>
      kept.filter((finding) => keys.has(problemKey(finding)));
    this.#ofAll = narrow(this.#ofAll);
    // A route on which a file does not even parse fails anyway, and cannot speak for that file's steps.
    if (!unrendered) this.#ofRendered = narrow(this.#ofRendered);
  }

  get findings(): readonly Finding[] {
    return this.#ofRendered ?? this.#ofAll ?? [];
  }

  /** No further route can add to them. */
  get isNarrowing(): boolean {
    return this.#ofRendered !== undefined;
  }
}
