import type { Secret } from '../input/secret.js';
import { repr } from './repr.js';
import { PyDeferred } from './values.js';

/** A secret that is fetched only when a template uses it, so passing vars to a template fetches nothing. */
export class PySecret extends PyDeferred {
  readonly typeName = 'str';

  constructor(private readonly secret: Secret) {
    super();
  }

  resolve(): string {
    return this.secret.text;
  }

  override contents(): string[] {
    const { lastRead } = this.secret;
    return lastRead === undefined ? [] : [lastRead];
  }

  override str(): string {
    return this.secret.text;
  }

  override repr(): string {
    return repr(this.secret.text);
  }
}
