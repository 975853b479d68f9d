import { InputError, type Origin } from '../input/problem.js';
import { fetchSecret, isCheapToFetch } from './fetch.js';
import { Masker } from './masker.js';
import { Secret, SecretUnavailable, type SecretTag } from '../input/secret.js';

export { MASK, type MaskedStream, type Masker } from './masker.js';
export { Secret } from '../input/secret.js';

/** The secrets of one run. Each is fetched once at most, and is masked from then on. */
export class Secrets extends Masker {
  readonly #fetched = new Map<string, string | SecretUnavailable>();
  /** Masks them even when they are shown, for what is kept on disk. */
  readonly forRecords: Masker;
  #placeholder: string | undefined;
  /** Some file has had a tagged value. */
  areAny = false;

  /** Files and commands start from `root`. With `shown`, nothing is masked. */
  constructor(
    private readonly root: string,
    readonly shown = false,
  ) {
    super();
    this.forRecords = shown ? new Masker() : this;
  }

  refer(tag: SecretTag, argument: string, at: Origin): Secret {
    this.areAny = true;
    // What can be had without side effects is masked even if unused: a host may print it all the same.
    if (isCheapToFetch(tag, argument, this.root)) this.#fetch(tag, argument);
    return new Secret(() => {
      const text = this.#placeholder ?? this.#fetch(tag, argument);
      if (typeof text === 'string') return text;
      throw new InputError('secret', {
        message: `this ${tag} secret is not available: ${text.message}.`,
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

  #fetch(tag: SecretTag, argument: string): string | SecretUnavailable {
    const key = `${tag} ${argument}`;
    let result = this.#fetched.get(key);
    if (result !== undefined) return result;
    try {
      result = fetchSecret(tag, argument, this.root);
      this.forRecords.learn(result);
    } catch (error) {
      if (!(error instanceof SecretUnavailable)) throw error;
      result = error;
    }
    this.#fetched.set(key, result);
    return result;
  }
}
