import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A path on the controller as the user wrote it: from their home with `~/`, and otherwise from `root`. */
export function localPath(path: string, root: string): string {
  return /^~(?:\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(root, path);
}
