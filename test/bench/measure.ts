import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { cleanUpFile } from '../support/clean-up.js';
import { KINDS, readFlags } from './flags.js';
import { ALGORITHMS } from './logins.js';
import { printSummary } from './report.js';
import { clean, compile, hosts, parallel, steps } from './rows/growth.js';
import { linking } from './rows/linking.js';
import { facts } from './rows/facts.js';
import { againstPeers, type Setting } from './rows/peers.js';
import { secrets } from './rows/secrets.js';
import { largeFile, largeOutput, largeTree } from './rows/size.js';
import { stack } from './rows/stack.js';
import { startUp } from './rows/start-up.js';
import { waiting } from './rows/waiting.js';
import type { Runs } from './timing.js';

const { rows, kinds, runs } = readFlags();

const w50 = (title: string, setting: Setting) => async () => {
  for (const kind of kinds) {
    await againstPeers(
      `W50, ${title}${kind === 'systemd' ? ', with systemd' : ''}`,
      KINDS[kind],
      setting,
      runs,
    );
    await cleanUpFile();
  }
};

const measures: Record<string, (runs: Runs) => Promise<unknown>> = {
  'start-up': startUp,
  'right-1': w50('already right, 1 host', { count: 1, goals: { login: 1.3 } }),
  'right-10': w50('already right, 10 hosts', { count: 10, goals: { login: 1.3, mitogen: 25 } }),
  'right-far': w50('already right, 1 host 50 ms away', {
    count: 1,
    roundTripMs: 50,
    goals: { login: 1.3, mitogen: 12 },
  }),
  'first-10': w50('first run, 10 hosts', { count: 10, first: true, goals: { mitogen: 12, pyinfra: 8 } }),
  stack,
  steps,
  clean,
  hosts,
  parallel,
  compile,
  linking,
  facts,
  waiting,
  secrets,
  'large-file': largeFile,
  'large-tree': largeTree,
  'large-output': largeOutput,
};

function said(program: string, ...args: string[]) {
  const { stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
  return error ? `${program} is not on the PATH` : (stdout || stderr).trim().replaceAll('\n', ', ');
}

const load = () => `Load average ${loadavg()[0].toFixed(1)}`;
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB. ${load()}`,
);
console.log(`Node ${process.version}, ${said('ssh', '-V')}`);
console.log(
  `${said('dpkg-query', '--show', '--showformat=${Package} ${Version}\n', 'ansible', 'ansible-core', 'ansible-mitogen', 'rsync')}, ${said('pyinfra', '--version')}`,
);
console.log(`Logins use ${Object.values(ALGORITHMS).join(', ')}`);
for (const row of rows) {
  const started = performance.now();
  try {
    await measures[row](runs);
    console.log(`\nThe row ${row} took ${Math.round((performance.now() - started) / 1000)} s. ${load()}`);
  } catch (error) {
    console.error(`\nThe row ${row} failed. ${error.message}`);
    process.exitCode = 1;
  }
  await cleanUpFile();
}
printSummary();
