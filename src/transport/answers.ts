import type { OperatorPrompts } from './operator.js';
import { textOf, type Login } from './transport.js';

const ASKS_FOR_CODE = /code|token|\botp\b|one-time|\bpin\b|yubi/i;

/** How often a person may mistype, as with ssh. */
export const MAX_PROMPTS = 3;

/** Whom a login may ask. */
export const promptsFor = ({ operator, ssh }: Login): OperatorPrompts | undefined =>
  ssh?.batchMode ? undefined : operator;

/** Answers what a server asks during one login. Undefined where there is no answer to give. */
export class LoginAnswers {
  /** What has been sent, in words for a message. */
  readonly given = new Set<string>();
  #lastPassword: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly account: string,
  ) {}

  /** The inventory's is given once, so that a wrong one counts once toward locking the account. */
  async password(): Promise<string | undefined> {
    const { password } = this.login;
    if (password !== undefined && this.#lastPassword !== undefined) return undefined;
    const answer =
      textOf(password) ?? (await promptsFor(this.login)?.password(this.account, this.#lastPassword));
    if (answer !== undefined) this.given.add(password === undefined ? 'the typed password' : 'the password');
    this.#lastPassword = answer;
    return answer;
  }

  /** `question` is the server's own, in any language, and must be fit to print. */
  async to(question: string, isHidden: boolean): Promise<string | undefined> {
    // An expired password makes the server ask for a new one, which must not be answered with the old.
    if (isHidden && !ASKS_FOR_CODE.test(question) && !/\b(?:new|current)\b/i.test(question))
      return this.password();
    const answer = await promptsFor(this.login)?.ask(`${this.account} asks: ${question} `);
    if (answer !== undefined) this.given.add('a typed answer');
    return answer;
  }
}
