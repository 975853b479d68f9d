import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ASKPASS from './askpass.sh';

/** A socket's path is limited to about 100 bytes, and ssh expands characters such as `%` in it. */
const FIT_FOR_SOCKETS = /^[\w./-]{1,60}$/;

/** A private folder for ssh's logs and sockets, made when it is first needed. */
export class Scratch {
  #folder: string | undefined;
  #count = 0;

  newPath(): string {
    return join(this.#open(), String(++this.#count));
  }

  askpass(): string {
    const path = join(this.#open(), 'askpass');
    if (!existsSync(path)) writeFileSync(path, ASKPASS, { mode: 0o700 });
    return path;
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    if (this.#folder !== undefined) rmSync(this.#folder, { recursive: true, force: true });
    this.#folder = undefined;
  };

  #open(): string {
    if (this.#folder !== undefined) return this.#folder;
    process.once('exit', this.remove);
    return (this.#folder = mkdtempSync(join(FIT_FOR_SOCKETS.test(tmpdir()) ? tmpdir() : '/tmp', 'tssh-')));
  }
}
