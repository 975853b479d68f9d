import type { OperatorPrompts } from './operator.js';
import { textOf, type Login } from './transport.js';

const ASKS_FOR_CODE = /code|token|\botp\b|one-time|\bpin\b|yubi/i;

/** How many times the operator is asked for a password or passphrase, as in ssh. */
export const MAX_PROMPTS = 3;

/** Returns the prompts that a login may use. There are none without a terminal, or with `BatchMode`. */
export const promptsFor = ({ operator, ssh }: Login): OperatorPrompts | undefined =>
  ssh?.batchMode ? undefined : operator;

/** Answers the server's prompts during one login. Each method returns undefined if it has no answer. */
export class LoginAnswers {
  /** The kinds of answer sent so far, worded for the message about a refused login. */
  readonly given = new Set<string>();
  #lastPassword: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly account: string,
  ) {}

  /**
   * Returns the next password to try. The inventory's password is sent only once, so that a wrong one counts
   * only once toward locking the account.
   */
  async password(): Promise<string | undefined> {
    const { password } = this.login;
    if (password !== undefined && this.#lastPassword !== undefined) return undefined;
    const answer =
      textOf(password) ?? (await promptsFor(this.login)?.password(this.account, this.#lastPassword));
    if (answer !== undefined) this.given.add(password === undefined ? 'the typed password' : 'the password');
    this.#lastPassword = answer;
    return answer;
  }

  /** Answers one prompt of the server. `question` may be in any language, and must be safe to print. */
  async to(question: string, isHidden: boolean): Promise<string | undefined> {
    // A hidden prompt is taken to ask for the password, unless it asks for a one-time code or is part of
    // changing an expired password.
    if (isHidden && !ASKS_FOR_CODE.test(question) && !/\b(?:new|current)\b/i.test(question))
      return this.password();
    const answer = await promptsFor(this.login)?.ask(`${this.account} asks: ${question} `);
    if (answer !== undefined) this.given.add('a typed answer');
    return answer;
  }
}
