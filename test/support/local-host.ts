import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { makeFolder } from './folder.js';

/**
 * A host for tests that need neither an SSH server nor root: the `local` transport, with a state folder of its own.
 * Its steps run on the tester's machine, so every path that they change must lie below `dir`.
 */
export function makeLocalHost() {
  const dir = makeFolder();
  const stateDir = join(dir, 'state');
  return {
    name: 'local',
    dir,
    stateDir,
    settings: () => ({ transport: 'local', state_dir: stateDir }),
    /** Runs a script in `dir`. Gives its stdout, or throws if it fails. */
    sh: (script: string) => execFileSync('sh', ['-c', script], { cwd: dir, encoding: 'utf8' }),
  };
}
