import { InputError, type Origin } from '../input/problem.js';
import { fetchSecret, isCheapToFetch } from './fetch.js';
import { Masker } from './masker.js';
import { Secret, SecretUnavailable, type SecretTag } from '../input/secret.js';

export { MASK, type MaskedStream, type Masker } from './masker.js';
export { Secret } from '../input/secret.js';

/** The secrets of one run. Each is fetched once at most, and is masked from then on. */
export class Secrets extends Masker {
  readonly #fetched = new Map<string, string | SecretUnavailable>();
  /** Knows every secret even when they are `shown`: for what is stored on disk, and for what is sent to hosts. */
  readonly forRecords: Masker;
  #placeholder: string | undefined;
  #onRead: (() => never) | undefined;
  /** Whether any file has referred to a secret. */
  areAny = false;

  /** `!file` paths and `!command` programs start from `root`. With `shown`, output is not masked. */
  constructor(
    private readonly root: string,
    readonly shown = false,
  ) {
    super();
    this.forRecords = shown ? new Masker() : this;
  }

  override learn(secret: string): void {
    if (this.shown) this.forRecords.learn(secret);
    else super.learn(secret);
  }

  refer(tag: SecretTag, argument: string, at: Origin): Secret {
    const fetch = (): string => fetchSecret(tag, argument, this.root);
    // Fetch a cheap secret at once, so that it is masked even if no step uses it. A host may still print it.
    if (isCheapToFetch(tag, argument, this.root)) this.#fetch(tag, argument, fetch);
    return this.referWith(tag, argument, fetch, at);
  }

  /** Like `refer`, for a kind of secret that has no tag. `fetch` throws SecretUnavailable. */
  referWith(kind: string, argument: string, fetch: (argument: string) => string, at: Origin): Secret {
    this.areAny = true;
    return new Secret(() => {
      this.#onRead?.();
      const text = this.#placeholder ?? this.#fetch(kind, argument, fetch);
      if (typeof text === 'string') return text;
      throw new InputError('secret', {
        message: `this ${kind} secret is not available: ${text.message}.`,
        at,
      });
    });
  }

  /** While `work` runs, every secret reads as `placeholder` and none is fetched. */
  async withoutFetching<Result>(placeholder: string, work: () => Promise<Result>): Promise<Result> {
    this.#placeholder = placeholder;
    try {
      return await work();
    } finally {
      this.#placeholder = undefined;
    }
  }

  /** Runs `work` until it reads a secret. If it does, the result is undefined and nothing is fetched. */
  unlessRead<Result>(work: () => Result): Result | undefined {
    const [outer, stop] = [this.#onRead, new Error('A secret was read.')];
    this.#onRead = () => {
      throw stop;
    };
    try {
      return work();
    } catch (error) {
      if (error === stop) return undefined;
      throw error;
    } finally {
      this.#onRead = outer;
    }
  }

  #fetch(kind: string, argument: string, fetch: (argument: string) => string): string | SecretUnavailable {
    const key = `${kind} ${argument}`;
    let result = this.#fetched.get(key);
    if (result !== undefined) return result;
    try {
      result = fetch(argument);
      this.learn(result);
    } catch (error) {
      if (!(error instanceof SecretUnavailable)) throw error;
      result = error;
    }
    this.#fetched.set(key, result);
    return result;
  }
}
