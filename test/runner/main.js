// `npm test`. Arguments go to vitest, but for --unit, which keeps to the tests that need no host, and --windows,
// which runs those of Windows under Wine or on a real host.
import { constants } from 'node:os';
import { join, relative } from 'node:path';
import { buildImage, testedKinds } from '../lab/images/build.js';
import { installSystemPackages, whyNoLab, whyNoPowerShell } from '../lab/machine.js';
import { runInLab } from '../lab/open.js';
import { endChildren, run } from './child.js';
import { buildPrivately } from './private-build.js';
import { makeScratch, removeNow } from './scratch.js';
import { runSuites, selectFiles } from './vitest.js';

const unitOnly = process.argv.includes('--unit');
const onWindows = process.argv.includes('--windows');
const args = process.argv.slice(2).filter((arg) => !['--unit', '--windows'].includes(arg));
const inCi = !['', '0', 'false'].includes(process.env.CI ?? '');

let interruptedBy;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    interruptedBy = signal;
    endChildren();
  });
}

try {
  process.exitCode = (await test(makeScratch())) ? 0 : 1;
} catch (error) {
  console.error(interruptedBy ? 'Interrupted.' : `The tests could not run. ${error.message}`);
  process.exitCode = interruptedBy ? 128 + constants.signals[interruptedBy] : 1;
} finally {
  endChildren();
  await removeNow();
}

async function test(scratch) {
  const usual = unitOnly ? ['unit'] : ['unit', 'lab', 'powershell', 'packaging'];
  const projects = (onWindows ? ['powershell', 'win32'] : usual).map((suite) => `--project=${suite}`);
  const files = selectFiles([...projects, ...args], scratch);
  if (files.length === 0) throw new Error(`No test file matches: ${args.join(' ')}`);
  const filesOf = (suite) => files.filter((file) => file.projectName === suite).map(({ file }) => file);
  const selected = (...suites) => suites.filter((suite) => filesOf(suite).length > 0);

  const env = { ...process.env, TMPDIR: join(scratch, 'tmp') };
  if (!process.env.TSSH_TEST_SKIP_BUILD) env.TSSH_TEST_CLI = await buildPrivately(join(scratch, 'tssh'));
  const outside = ([command, ...rest]) => run(command, rest, { env });
  const inside = (argv) => runInLab(argv, { scratch, env });

  if (onWindows)
    return report(
      [await testWindows(selected('powershell', 'win32'), { scratch, env, outside, inside })],
      [],
    );

  env.TSSH_TEST_WINDOWS = 'powershell';
  const noPowerShell = filesOf('powershell').length > 0 && whyNoPowerShell();
  if (noPowerShell) nameLeftOut(filesOf('powershell'), noPowerShell);
  const labSuites = selected('lab', ...(noPowerShell ? [] : ['powershell']));
  const wantsLab = labSuites.length > 0;
  const noLab = wantsLab && whyNoLab();
  const usesLab = wantsLab && !noLab;
  // The packaging tests need git.
  if (usesLab) await installSystemPackages();

  const round = (suites, launch) => (suites.length > 0 ? runSuites(suites, { args, scratch, launch }) : []);
  async function withLab() {
    await buildLayers(labSuites.includes('powershell') ? ['powershell'] : []);
    return round([...selected('unit'), ...labSuites], inside);
  }
  const rounds = await Promise.all([
    usesLab ? withLab() : round(selected('unit'), outside),
    // These install from the npm registry, which the lab can't reach. They run while the lab waits for downloads.
    round(selected('packaging'), outside),
  ]);
  return report(rounds.flat(), noLab ? labSuites.flatMap(filesOf) : [], noLab);
}

async function testWindows(suites, { scratch, env, outside, inside }) {
  if (process.env.TSSH_WINDOWS_HOST) {
    env.TSSH_TEST_WINDOWS = 'real';
    return runSuites(suites, { args: ['--no-file-parallelism', ...args], scratch, launch: outside });
  }
  const noLab = whyNoLab();
  if (noLab) throw new Error(`Wine runs in the lab, and ${noLab}.`);
  env.TSSH_TEST_WINDOWS = 'windows';
  await installSystemPackages();
  await buildImage('windows');
  return runSuites(suites, { args, scratch, launch: inside });
}

async function buildLayers(moreKinds) {
  // A few chosen files have their layers built as they ask. A whole run needs all, and no test should wait.
  if (args.length === 0) await Promise.all([...(await testedKinds()), ...moreKinds].map(buildImage));
}

function nameLeftOut(files, reason) {
  console.log(`Left out, because ${reason}:`);
  for (const file of files) console.log(`  ${relative('.', file)}`);
}

function report(results, leftOut, reason) {
  const total = (key) => results.reduce((sum, counts) => sum + counts[key], 0);
  if (leftOut.length > 0) nameLeftOut(leftOut, reason);
  if (total('skipped') > 0) console.log(`Skipped tests: ${total('skipped')}`);

  const forbidden = inCi ? leftOut.length + total('skipped') : 0;
  if (forbidden > 0) console.log('In CI, whatever is left out or skipped counts as failed.');
  const failed = total('failed') + forbidden;
  console.log(`${total('passed')} passed, ${failed} failed`);
  return failed === 0;
}
