import type { AnyAuthMethod, AuthenticationType, KeyboardInteractiveAuthMethod, ParsedKey } from 'ssh2';
import { LoginAnswers } from '../answers.js';
import { describeEndpoint, endpointOf } from '../endpoint.js';
import { loginRemedy, peerText } from '../failures.js';
import { userOf } from '../local-account.js';
import { trace } from '../trace.js';
import { ConnectionError, type Login, type LoginProof } from '../transport.js';
import { LockedKeyAgent } from './agent.js';
import { fingerprintOf, type Credential, type Credentials } from './credentials.js';

interface AuthenticationHooks {
  banner(): string;
  giveUp(error: ConnectionError): void;
  /** Waits for the operator's answer, with the connect timeout paused. */
  waitFor<Answer>(answer: Promise<Answer>): Promise<Answer>;
}

/** Tries the credentials of one login in order, each at most once. */
export class Authentication {
  readonly #username: string;
  readonly #answers: LoginAnswers;
  #untried: Credential[];
  readonly #tried: string[] = [];
  /** The authentication methods that the server last said it accepts. */
  #offered: readonly AuthenticationType[] | undefined;
  /** The keys that the server has accepted while it wanted more, and the key that is being tried. */
  readonly #accepted: ParsedKey[] = [];
  #current: ParsedKey | undefined;
  #lastMethod: AnyAuthMethod['type'] | undefined;

  constructor(
    private readonly login: Login,
    private readonly credentials: Credentials,
    private readonly hooks: AuthenticationHooks,
  ) {
    this.#username = userOf(login);
    this.#answers = new LoginAnswers(login, `${this.#username}@${login.name}`);
    this.#untried = credentials.usable.filter(({ kind }) => kind === 'password' || !login.ssh?.offersNoKeys);
  }

  /** Returns the next method to try, or undefined if none is left. */
  async next(
    offered: readonly AuthenticationType[] | null,
    partialSuccess = false,
  ): Promise<AnyAuthMethod | undefined> {
    if (partialSuccess && this.#current) this.#accepted.push(this.#current);
    this.#current = undefined;
    // After an agent's key, ssh2 does not report which methods the server accepts.
    this.#offered = this.#lastMethod === 'agent' ? undefined : (offered ?? undefined);
    const method = await this.#choose();
    this.#lastMethod = method?.type;
    return method;
  }

  /** Call it once the login has succeeded. */
  proof(): LoginProof {
    return {
      user: this.#username,
      keys: [...this.#accepted, ...(this.#current ? [this.#current] : [])].map(fingerprintOf),
    };
  }

  refusal(detail?: string): ConnectionError {
    const tried = [...this.#tried, ...this.#answers.given];
    const sentences = [
      `${describeEndpoint(endpointOf(this.login))} refused the login as ${this.#username}${detail ? ` (${detail})` : ''}.`,
      tried.length > 0 ? `Tried: ${tried.join(', ')}.` : 'There was no key or password to try.',
      ...(this.#offered?.length ? [`The server accepts: ${peerText(this.#offered.join(', '))}.`] : []),
      ...this.credentials.problems,
      loginRemedy(this.login, this.#offered ?? [], this.hooks.banner()),
    ];
    return new ConnectionError('login-refused', sentences.join(' '));
  }

  async #choose(): Promise<AnyAuthMethod | undefined> {
    const username = this.#username;
    const credential = this.#untried.find((each) => this.#isAccepted(each));
    // The method `none` asks what the server accepts, at the cost of a round trip. So a key is tried without
    // asking, but a password is not.
    if (!this.#offered && !(credential && 'label' in credential) && this.#lastMethod !== 'none') {
      return { type: 'none', username };
    }
    if (!credential) return undefined;
    this.#untried.splice(this.#untried.indexOf(credential), 1);
    if ('label' in credential) this.#tried.push(credential.label);
    trace(1, this.login.name, () => `offering ${'label' in credential ? credential.label : 'a password'}`);

    if ('label' in credential) this.#current = credential.key;
    if (credential.kind === 'key') {
      const { agent, key } = credential;
      return agent ? { type: 'agent', username, agent } : { type: 'publickey', username, key };
    }
    if (credential.kind === 'locked') {
      const agent = new LockedKeyAgent(
        credential.key,
        async () => (this.#current = await this.hooks.waitFor(credential.unlock())),
      );
      return { type: 'agent', username, agent };
    }
    // Send a password by one method only, so that a wrong one counts once toward locking the account.
    if (!this.#offered?.includes('password'))
      return { type: 'keyboard-interactive', username, prompt: this.#answerPrompts };
    const password = await this.hooks.waitFor(this.#answers.password());
    if (password !== undefined) return { type: 'password', username, password };
    this.#untried = this.#untried.filter(({ kind }) => kind !== 'password');
    return this.#choose();
  }

  #isAccepted({ kind }: Credential): boolean {
    const methods: AuthenticationType[] =
      kind === 'password' ? ['password', 'keyboard-interactive'] : ['publickey'];
    return methods.some((method) => this.#offered?.includes(method) ?? true);
  }

  readonly #answerPrompts: KeyboardInteractiveAuthMethod['prompt'] = (
    _name,
    _instructions,
    _language,
    prompts,
    finish,
  ) => {
    const answerAll = async (): Promise<void> => {
      const answers: string[] = [];
      for (const { prompt, echo } of prompts) {
        const answer = await this.#answers.to(peerText(prompt), !echo);
        if (answer === undefined) throw this.refusal(`it asks "${peerText(prompt)}", and there is no answer`);
        answers.push(answer);
      }
      finish(answers);
    };
    this.hooks.waitFor(answerAll()).catch((error: unknown) => this.hooks.giveUp(error as ConnectionError));
  };
}
