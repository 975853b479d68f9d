import { parseArgs } from 'node:util';

export const ROWS = [
  'start-up',
  'right-1',
  'right-10',
  'right-far',
  'first-10',
  'steps',
  'clean',
  'hosts',
  'parallel',
  'compile',
  'linking',
  'facts',
  'waiting',
  'secrets',
  'large-file',
  'large-tree',
  'large-output',
];

/** How often each is timed, unless --runs says otherwise. `large` is all that takes tssh many seconds. */
const RUNS = { tssh: 9, jinja: 9, login: 9, mitogen: 3, ansible: 3, pyinfra: 3, large: 3 };

export function readFlags() {
  const { values } = parseArgs({ options: { rows: { type: 'string' }, runs: { type: 'string' } } });
  const rows = values.rows?.split(',') ?? ROWS;
  const stray = rows.find((row) => !ROWS.includes(row));
  if (stray !== undefined) throw new Error(`There is no row "${stray}". --rows takes: ${ROWS.join(', ')}.`);

  const runs = { ...RUNS };
  for (const setting of values.runs?.split(',') ?? []) {
    const [, name = '', count] = /^(\w+)=(\d+)$/.exec(setting) ?? [];
    if (!Object.hasOwn(RUNS, name) || (count === '0' && ['tssh', 'large'].includes(name))) {
      throw new Error(
        `--runs takes NAME=COUNT,... for ${Object.keys(RUNS).join(', ')}. Only a peer may have 0.`,
      );
    }
    runs[name] = Number(count);
  }
  return { rows, runs };
}
