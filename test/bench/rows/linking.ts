// Trees whose globs, `use` or conflicts would be slow to compile if the work grew faster than the tree.
import { race, timed, type Runs } from '../timing.js';
import { tsshOn } from '../tools/tssh.js';

const steps = (count: number, step: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${step(index)}\n`).join('');

/** For each tree: its usual size, the unit of that, and its text at a given size. */
const TREES: Record<string, [number, string, (size: number) => string]> = {
  'A requisite glob of five stars, against 500 ids': [
    100,
    'characters in each',
    (size) =>
      steps(500, (index) => `${'a'.repeat(size)}${index}: test.nop`) +
      "aaaab: test.nop\nlast: { test.nop: { require: ['*a*a*a*a*b*'] } }\n",
  ],
  'A requisite glob of its own in every step': [
    900,
    'steps',
    (size) =>
      steps(size / 2, (i) => `app${i}-conf: test.nop\nrun${i}: { test.nop: { require: ['app${i}-*'] } }`),
  ],
  "use: [{cmd: '*'}] in every step": [
    900,
    'steps',
    (size) => steps(size, (index) => `echo ${index}: { cmd.run: { cwd: /, use: [{ cmd: '*' }] } }`),
  ],
  'Every step conflicts over one file': [
    900,
    'steps',
    (size) => steps(size, (index) => `s${index}: { file.managed: { name: /etc/one, contents: v${index} } }`),
  ],
};

export async function linking(runs: Runs) {
  for (const [title, [usual, unit, text]] of Object.entries(TREES)) {
    const contenders = [usual, usual * 10].map((size) => {
      const files = {
        'states/top.yaml': "'*': [main]\n",
        'states/main.yaml': text(size),
        'facts.json': '{}',
      };
      const command = tsshOn({ web1: {} }, files)('compile', '*', '--facts', 'facts.json');
      return { name: `${size} ${unit}`, runs: runs.large, run: () => timed(command) };
    });
    await race(title, contenders);
  }
}
