import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../support/folder.js';

export type Runs = Record<string, number>;

export interface Command {
  argv: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface Sample {
  seconds: number;
  /** Of the controller's processes, where they were waited for. */
  cpuSeconds: number;
  /** The peak of its largest process. */
  megabytes: number;
  output(): string;
}

export interface Contender {
  name: string;
  runs: number;
  run(): Promise<Sample>;
}

/** Times a whole process, which gets none of our environment but PATH. Throws if it fails. */
export async function timed({ argv, cwd, env }: Command): Promise<Sample> {
  const folder = makeFolder();
  const [usage, log] = [join(folder, 'usage'), join(folder, 'output')];
  const output = openSync(log, 'w');
  const started = performance.now();
  const child = spawn('/usr/bin/time', ['--format=%U %S %M', `--output=${usage}`, ...argv], {
    cwd,
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: folder, ...env },
    stdio: ['ignore', output, output],
  });
  const [code] = await once(child, 'exit');
  const seconds = (performance.now() - started) / 1000;
  closeSync(output);
  const printed = () => readFileSync(log, 'utf8');
  if (code !== 0) throw new Error(`Exit ${code} from: ${argv.join(' ')}\n${printed().slice(-4000)}`);
  const [user, system, kilobytes] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, output: printed };
}

function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The contenders take turns, so that a slow minute costs all alike. Ratios are to the first. */
export async function race(title: string, entered: Contender[]) {
  const contenders = entered.filter(({ runs }) => runs > 0);
  const samples = contenders.map((): Sample[] => []);
  for (let round = 0; contenders.some(({ runs }) => round < runs); round++) {
    for (const [index, { runs, run }] of contenders.entries())
      if (round < runs) samples[index].push(await run());
  }

  const first = median(samples[0].map(({ seconds }) => seconds));
  const print = (name: string, ...cells: string[]) =>
    console.log(name.padEnd(46) + cells.map((cell) => cell.padStart(10)).join(''));
  console.log();
  print(title, 'median s', 'least s', 'most s', 'ratio', 'CPU s', 'peak MB', 'runs');
  for (const [index, { name }] of contenders.entries()) {
    const all = (key: 'seconds' | 'cpuSeconds' | 'megabytes') => samples[index].map((sample) => sample[key]);
    const times = all('seconds');
    print(
      `  ${name}`,
      ...[median(times), Math.min(...times), Math.max(...times)].map((seconds) => seconds.toFixed(3)),
      (median(times) / first).toFixed(2),
      median(all('cpuSeconds')).toFixed(2),
      Math.max(...all('megabytes')).toFixed(0),
      String(times.length),
    );
  }
}
