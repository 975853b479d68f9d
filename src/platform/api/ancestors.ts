import type { PlatformPath } from 'node:path';

/** The directories above a path, nearest first. */
export function* ancestorsOf(path: string, paths: PlatformPath): Generator<string> {
  for (let child = path, parent = paths.dirname(child); parent !== child; parent = paths.dirname(child)) {
    yield parent;
    child = parent;
  }
}
