import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Resolves a path on the controller. `~/` starts from the home folder, and a relative path from `root`. */
export function localPath(path: string, root: string): string {
  return /^~(?:\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(root, path);
}
