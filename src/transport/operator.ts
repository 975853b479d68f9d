import pLimit from 'p-limit';

/** Puts questions to a person. It is asked one at a time. */
export interface Prompter {
  /** Text that must not be shown as it is typed. Undefined when there is no answer. */
  hidden(question: string): Promise<string | undefined>;
  confirm(question: string): Promise<boolean>;
}

/** The person at the terminal, for one run: what they have answered is not asked again. */
export class OperatorPrompts {
  readonly #oneAtATime = pLimit(1);
  readonly #answers = new Map<string, string | undefined>();
  readonly #decisions = new Map<string, Promise<boolean>>();
  #lastPassword: string | undefined;

  constructor(private readonly prompter: Prompter) {}

  /** `account` is as in `deploy@web1`. With `rejected`, that answer is known to be wrong. */
  password(account: string, rejected?: string): Promise<string | undefined> {
    return this.#remembered(`password ${account}`, rejected, async () => {
      // One host's password goes to another only when the operator says so.
      const last = rejected === undefined ? this.#lastPassword : undefined;
      const hint = last === undefined ? '' : ' (Enter for the same as before)';
      const typed = await this.prompter.hidden(`${again(rejected)}Password for ${account}${hint}: `);
      const answer = typed === '' ? last : typed;
      this.#lastPassword = answer ?? this.#lastPassword;
      return answer;
    });
  }

  passphrase(keyFile: string, rejected?: string): Promise<string | undefined> {
    return this.#remembered(`passphrase ${keyFile}`, rejected, () =>
      this.prompter.hidden(`${again(rejected)}Passphrase for ${keyFile}: `),
    );
  }

  /** For an answer that is good only once, such as a one-time code. */
  ask(question: string): Promise<string | undefined> {
    return this.#oneAtATime(() => this.prompter.hidden(question));
  }

  confirm(question: string): Promise<boolean> {
    const decision = this.#decisions.get(question) ?? this.#oneAtATime(() => this.prompter.confirm(question));
    this.#decisions.set(question, decision);
    return decision;
  }

  #remembered(
    key: string,
    rejected: string | undefined,
    ask: () => Promise<string | undefined>,
  ): Promise<string | undefined> {
    const isKnown = (): boolean =>
      this.#answers.has(key) && (rejected === undefined || this.#answers.get(key) !== rejected);
    // A login that has its answer must not wait behind another's question.
    if (isKnown()) return Promise.resolve(this.#answers.get(key));
    return this.#oneAtATime(async () => {
      if (!isKnown()) this.#answers.set(key, (await ask()) || undefined);
      return this.#answers.get(key);
    });
  }
}

const again = (rejected: string | undefined): string => (rejected === undefined ? '' : 'That was wrong. ');
