import type { Secret } from '../input/secret.js';
import { repr } from './repr.js';
import { PyDeferred } from './values.js';

/** Stands for a secret in a dict or a list, so that handing vars to a template fetches nothing. */
export class PySecret extends PyDeferred {
  readonly typeName = 'str';

  constructor(private readonly secret: Secret) {
    super();
  }

  resolve(): string {
    return this.secret.text;
  }

  override str(): string {
    return this.secret.text;
  }

  override repr(): string {
    return repr(this.secret.text);
  }
}
