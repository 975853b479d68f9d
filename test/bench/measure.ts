import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { cleanUpFile } from '../support/clean-up.js';
import { readFlags } from './flags.js';
import { clean, compile, hosts, parallel, steps } from './rows/growth.js';
import { linking } from './rows/linking.js';
import { facts } from './rows/facts.js';
import { againstPeers } from './rows/peers.js';
import { secrets } from './rows/secrets.js';
import { largeFile, largeOutput, largeTree } from './rows/size.js';
import { startUp } from './rows/start-up.js';
import { waiting } from './rows/waiting.js';
import type { Runs } from './timing.js';

const measures: Record<string, (runs: Runs) => Promise<void>> = {
  'start-up': startUp,
  'right-1': (runs) => againstPeers('W50, already right, 1 host', { count: 1 }, runs),
  'right-10': (runs) => againstPeers('W50, already right, 10 hosts', { count: 10 }, runs),
  'right-far': (runs) =>
    againstPeers('W50, already right, 1 host, 50 ms round trip', { count: 1, roundTripMs: 50 }, runs),
  'first-10': (runs) => againstPeers('W50, first run, 10 hosts', { count: 10, first: true }, runs),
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

const { rows, runs } = readFlags();
const load = () => `Load average ${loadavg()[0].toFixed(1)}`;
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB. ${load()}`,
);
console.log(`Node ${process.version}, ${said('ssh', '-V')}`);
console.log(
  `${said('dpkg-query', '--show', '--showformat=${Package} ${Version}\n', 'ansible-core', 'ansible-mitogen')}, ${said('pyinfra', '--version')}`,
);
for (const row of rows) {
  try {
    await measures[row](runs);
    console.log(`  ${load()}`);
  } catch (error) {
    console.error(`\nThe row ${row} failed. ${error.message}`);
    process.exitCode = 1;
  }
  await cleanUpFile();
}
