import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../support/folder.js';
import { inSeconds, printTable } from './report.js';

export type Runs = Record<string, number>;

export interface Command {
  argv: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** What its logins use, if the tool lacks tssh's cipher. */
  cipher?: string;
}

export interface Sample {
  seconds: number;
  /** Of the controller's processes, where they were waited for. */
  cpuSeconds: number;
  /** The peak of its largest process. */
  megabytes: number;
  output(): string;
  note?: string;
}

export interface Contender {
  name: string;
  runs: number;
  /** The size of its fleet. */
  hosts?: number;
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
  if (code !== 0) {
    const bothEnds = printed().replace(/^([^]{2000})[^]+([^]{2000})$/, '$1\n...\n$2');
    throw new Error(`Exit ${code} from: ${argv.join(' ')}\n${bothEnds}`);
  }
  const [user, system, kilobytes] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, output: printed };
}

function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export type Result = Omit<Sample, 'output' | 'note'>;

/** The contenders take turns, so that a slow minute costs all alike. Prints their medians, and gives them by name. */
export async function race(title: string, entered: Contender[]) {
  const contenders = entered.filter(({ runs }) => runs > 0);
  const samples = contenders.map((): Sample[] => []);
  for (let round = 0; contenders.some(({ runs }) => round < runs); round++) {
    for (const [index, { runs, run }] of contenders.entries())
      if (round < runs) samples[index].push(await run());
  }

  const results: Record<string, Result> = {};
  const rows = contenders.map(({ name, hosts }, index) => {
    const all = (key: keyof Result) => samples[index].map((sample) => sample[key]);
    const times = all('seconds');
    const [seconds, cpuSeconds] = [median(times), median(all('cpuSeconds'))];
    const megabytes = Math.max(...all('megabytes'));
    results[name] = { seconds, cpuSeconds, megabytes };
    return {
      [title]: name,
      Time: inSeconds(seconds),
      Range: times.length > 1 ? [Math.min(...times), Math.max(...times)].map(inSeconds).join(' to ') : '',
      'Controller CPU': `${cpuSeconds.toFixed(2)} s`,
      'CPU a host': hosts ? inSeconds(cpuSeconds / hosts) : '',
      Memory: `${megabytes.toFixed(0)} MB`,
      Runs: String(times.length),
      Notes: samples[index].at(-1)?.note,
    };
  });
  printTable(rows);
  return results;
}
