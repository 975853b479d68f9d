import type { Problem } from '../../input/problem.js';
import type { Assumptions, Finding } from '../../template/renderer.js';
import type { CompileContext } from '../model/context.js';

/** How one trial decides unknown conditions: `answers` for the first ones that it meets, and `rest` for all others. */
interface Choices {
  readonly answers: readonly boolean[];
  readonly rest: boolean;
  /** The block, and the branch of it, that these choices are meant to reach. */
  readonly flipped?: { readonly site: object; readonly answer: boolean };
}

interface TrialResult {
  readonly context: CompileContext;
  /** A template read an unknown value. */
  readonly readUnknown: boolean;
  /** Both branches of every block met so far have been entered, by this trial or an earlier one. */
  readonly covered: boolean;
}

/** Compiles the tree once, and leaves each unknown condition to `assumptions`. */
export type Trial = (assumptions: Assumptions) => Promise<CompileContext>;

/** Once every branch has been entered, this many more trials try other combinations of branches. */
const EXTRA_TRIALS = 16;
const MAX_TRIALS = 200;
/** A loop may meet one block thousands of times, so only this many of those lead to a further trial. */
const MAX_FLIPS_PER_SITE = 4;

/**
 * Compiles the tree without facts, many times, in order to enter every branch. The first trial takes each unknown
 * condition as true, the second as false, and later ones flip a single condition.
 */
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

/** Drops a message's hint. It depends on which steps a trial has, and must not make one problem look like two. */
const withoutHint = (message: string): string =>
  message.replace(/ (?:Did you mean|Is the state|Add it to).*$/, '');

/** Removes duplicates, and sorts the problems by file and then by line. */
export function distinctProblems(findings: readonly Finding[]): Problem[] {
  const unique = [...new Map(findings.map((finding) => [problemKey(finding), finding])).values()];
  const files = new Map([...new Set(unique.map(({ at }) => at?.file))].map((file, index) => [file, index]));
  const fileRank = ({ at }: Problem): number => files.get(at?.file) ?? 0;
  return unique
    .sort((a, b) => fileRank(a) - fileRank(b) || (a.at?.line ?? 0) - (b.at?.line ?? 0))
    .map(({ message, at }) => (at ? { message, at } : { message }));
}

/** Keeps the findings that every trial has, since those are mistakes whatever the facts are. */
export class CommonFindings {
  #ofRendered: readonly Finding[] | undefined;
  #ofAll: readonly Finding[] | undefined;

  add({ findings, unrendered }: CompileContext): void {
    const keys = new Set(findings.map(problemKey));
    const narrow = (kept: readonly Finding[] = findings): Finding[] =>
      kept.filter((finding) => keys.has(problemKey(finding)));
    this.#ofAll = narrow(this.#ofAll);
    // A trial in which a file did not render has no findings about that file's steps, so it must not rule them out.
    if (!unrendered) this.#ofRendered = narrow(this.#ofRendered);
  }

  get findings(): readonly Finding[] {
    return this.#ofRendered ?? this.#ofAll ?? [];
  }

  /** True once further trials can only remove findings, never add any. */
  get canOnlyShrink(): boolean {
    return this.#ofRendered !== undefined;
  }
}
