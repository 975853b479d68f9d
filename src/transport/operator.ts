import pLimit from 'p-limit';

/** Asks the operator questions. tssh never has two of them open at once. */
export interface Prompter {
  /** Asks for text that must not be shown as it is typed. Resolves with undefined if there is no answer. */
  hidden(question: string): Promise<string | undefined>;
  confirm(question: string): Promise<boolean>;
}

/** Prompts the operator during one run, and remembers the answers so that no question is repeated. */
export class OperatorPrompts {
  readonly #oneAtATime = pLimit(1);
  readonly #answers = new Map<string, string | undefined>();
  readonly #decisions = new Map<string, Promise<boolean>>();
  #lastPassword: string | undefined;

  constructor(private readonly prompter: Prompter) {}

  /**
   * Asks for the password of `account`, such as `deploy@web1`. `rejected` is an earlier answer that was
   * wrong.
   */
  password(account: string, rejected?: string): Promise<string | undefined> {
    return this.#remembered(`password ${account}`, rejected, async () => {
      // Another host's password is reused only if the operator presses Enter to choose that.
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

  /** Asks without remembering the answer, as for a one-time code. */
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
    // Return a remembered answer at once, without queueing behind another login's open question.
    if (isKnown()) return Promise.resolve(this.#answers.get(key));
    return this.#oneAtATime(async () => {
      if (!isKnown()) this.#answers.set(key, (await ask()) || undefined);
      return this.#answers.get(key);
    });
  }
}

const again = (rejected: string | undefined): string => (rejected === undefined ? '' : 'That was wrong. ');
