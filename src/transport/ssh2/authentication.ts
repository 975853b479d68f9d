import type { AnyAuthMethod, AuthenticationType, KeyboardInteractiveAuthMethod } from 'ssh2';
import { describeEndpoint, type Endpoint } from '../endpoint.js';
import { ConnectionError } from '../transport.js';
import type { Credential, Credentials } from './credentials.js';
import { peerText } from './failures.js';

/** One login's way through its credentials. Each is tried once at most. */
export class Authentication {
  readonly #untried: Credential[];
  readonly #tried: string[] = [];
  /** The methods that the server has last asked for. */
  #offered: readonly AuthenticationType[] | undefined;
  #lastMethod: AnyAuthMethod['type'] | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly username: string,
    private readonly credentials: Credentials,
    private readonly giveUp: (error: ConnectionError) => void,
  ) {
    this.#untried = [...credentials.usable];
  }

  /** Undefined when nothing is left to try. */
  next(offered: readonly AuthenticationType[] | null): AnyAuthMethod | undefined {
    // ssh2 does not pass on the server's answer to an agent's key.
    this.#offered = this.#lastMethod === 'agent' ? undefined : (offered ?? undefined);
    const method = this.#choose();
    this.#lastMethod = method?.type;
    return method;
  }

  refusal(detail?: string): ConnectionError {
    const sentences = [
      `${describeEndpoint(this.endpoint)} refused the login as ${this.username}${detail ? ` (${detail})` : ''}.`,
      this.#tried.length > 0 ? `Tried: ${this.#tried.join(', ')}.` : 'There was no key or password to try.',
      ...(this.#offered?.length ? [`The server accepts: ${peerText(this.#offered.join(', '))}.`] : []),
      ...this.credentials.problems,
      'Check user, identity_file and password in the inventory, and authorized_keys on the host.',
    ];
    return new ConnectionError('login-refused', sentences.join(' '));
  }

  #choose(): AnyAuthMethod | undefined {
    const { username } = this;
    const credential = this.#untried.find((each) => this.#isWelcome(each));
    // Asking what the server accepts costs a round trip, so a key is simply tried. A password is not.
    if (!this.#offered && credential?.kind !== 'key' && this.#lastMethod !== 'none') {
      return { type: 'none', username };
    }
    if (!credential) return undefined;
    this.#untried.splice(this.#untried.indexOf(credential), 1);
    this.#tried.push(credential.kind === 'key' ? credential.label : 'the password');

    if (credential.kind === 'key') {
      const { agent, key } = credential;
      return agent ? { type: 'agent', username, agent } : { type: 'publickey', username, key };
    }
    // One way only, so that a wrong password counts once toward locking the account.
    return this.#offered?.includes('password')
      ? { type: 'password', username, password: credential.password }
      : { type: 'keyboard-interactive', username, prompt: this.#answerOnce(credential.password) };
  }

  #isWelcome({ kind }: Credential): boolean {
    const methods: AuthenticationType[] =
      kind === 'key' ? ['publickey'] : ['password', 'keyboard-interactive'];
    return methods.some((method) => this.#offered?.includes(method) ?? true);
  }

  #answerOnce(password: string): KeyboardInteractiveAuthMethod['prompt'] {
    let answered = false;
    return (_name, _instructions, _language, prompts, finish) => {
      if (answered || prompts.length > 1 || prompts[0]?.echo) {
        const questions = peerText(prompts.map(({ prompt }) => prompt).join(' '));
        this.giveUp(this.refusal(`it asks "${questions}", which tssh can't answer`));
        return;
      }
      answered = true;
      finish([password]);
    };
  }
}
