import { parseArgs } from 'node:util';

export const ROWS = [
  'start-up',
  'right-1',
  'right-10',
  'right-far',
  'first-10',
  'stack',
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
const RUNS = { tssh: 9, jinja: 9, login: 9, mitogen: 2, ansible: 1, pyinfra: 1, large: 3 };

/** The lab's kind for each word of --hosts. */
export const KINDS = { plain: 'python', systemd: 'python-systemd' };

function chosen(flag, given, known) {
  const words = given?.split(',') ?? known;
  const stray = words.find((word) => !known.includes(word));
  if (stray !== undefined) throw new Error(`--${flag} has no "${stray}". It takes: ${known.join(', ')}.`);
  return words;
}

export function readFlags() {
  const text = { type: 'string' };
  const { values } = parseArgs({ options: { rows: text, hosts: text, runs: text } });
  const rows = chosen('rows', values.rows, ROWS);
  const kinds = chosen('hosts', values.hosts, Object.keys(KINDS));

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
  return { rows, kinds, runs };
}
