import type { Origin } from './problem.js';
import { Scalar } from './value.js';

export const SECRET_TAGS = ['!env', '!file', '!command', '!age'] as const;
export type SecretTag = (typeof SECRET_TAGS)[number];

export const isSecretTag = (tag: string | undefined): tag is SecretTag =>
  SECRET_TAGS.some((known) => known === tag);

/** Why a secret can't be had, as the end of a sentence. */
export class SecretUnavailable extends Error {
  override readonly name = 'SecretUnavailable';
}

/**
 * Text that is fetched when `text` or `value` is first read, which throws an InputError if that fails.
 * So code that only carries values about must not read them.
 */
export class Secret extends Scalar {
  constructor(fetch: () => string) {
    super('', '');
    const lazy = { get: fetch, enumerable: false };
    Object.defineProperties(this, { text: lazy, value: lazy });
  }

  override get isEmpty(): boolean {
    return false;
  }
}

/** What a reader of YAML needs to turn a tag such as `!env NAME` into a secret. */
export interface SecretResolver {
  refer(tag: SecretTag, argument: string, at: Origin): Secret;
}
