import { cliPath } from '../../support/project.js';
import { race, timed, type Runs } from '../timing.js';

export function startUp(runs: Runs) {
  const node = (name: string, ...args: string[]) => ({
    name,
    // Such short times scatter more.
    runs: 5 * runs.tssh,
    run: () => timed({ argv: [process.execPath, ...args] }),
  });
  return race('Start-up', [
    node('node -e 0', '-e', '0'),
    node('tssh --version', cliPath, '--version'),
    node('tssh --help', cliPath, '--help'),
  ]);
}
