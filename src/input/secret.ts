import type { Origin } from './problem.js';
import { Scalar } from './value.js';

const SECRET_TAGS = ['!env', '!file', '!command', '!age'] as const;
export type SecretTag = (typeof SECRET_TAGS)[number];

export const isSecretTag = (tag: string | undefined): tag is SecretTag =>
  SECRET_TAGS.some((known) => known === tag);

/** A secret could not be fetched. The message is worded as the end of a sentence. */
export class SecretUnavailable extends Error {
  override readonly name = 'SecretUnavailable';
}

/**
 * A scalar that is fetched when `text` or `value` is first read. That throws an InputError if it fails, so
 * code that only passes values along must not read either property.
 */
export class Secret extends Scalar {
  #lastRead: string | undefined;

  constructor(fetch: () => string) {
    super('', '');
    const lazy = { get: () => (this.#lastRead = fetch()), enumerable: false };
    Object.defineProperties(this, { text: lazy, value: lazy });
  }

  /** The text, if something has read it. Asking for this fetches nothing. */
  get lastRead(): string | undefined {
    return this.#lastRead;
  }

  override get isEmpty(): boolean {
    return false;
  }
}

/** What a reader of YAML needs to turn a tag such as `!env NAME` into a secret. */
export interface SecretResolver {
  refer(tag: SecretTag, argument: string, at: Origin): Secret;
}
