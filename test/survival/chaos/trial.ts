// Makes a seed's runs, and records what each printed and left on the hosts. It judges nothing: checks/ does.
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../../support/folder.js';
import { startProcess } from '../../support/process.js';
import { checkout, cliPath } from '../../support/project.js';
import type { Case } from './case.js';
import { FAULTS } from './faults.js';
import type { Fleet, Snapshot } from './fleet.js';
import { SECRETS } from './generators/part.js';
import { randomFor } from './random.js';

export interface Run {
  label: string;
  code: number;
  /** Missing if the run was killed or refused. */
  report?;
  job?: string;
  /** Its stdout, its stderr and its job record. */
  texts: Record<string, string>;
  before: Record<string, Snapshot>;
  after: Record<string, Snapshot>;
}

export type Trial = Case & Awaited<ReturnType<typeof runTrial>>;

export async function runTrial(fleet: Fleet, chosen: Case) {
  const { seed, tree, faults, part, byte } = chosen;
  const { project } = fleet;
  const [host, relay] = [fleet.hosts[part.on], fleet.relays[part.on]];
  const runs: Run[] = [];
  let now: Run['after'];

  /** `during` gets the process, and resolves when it has ended and the hosts may be looked at. */
  async function tssh(label: string, args: string[], { cli = cliPath, during = (run) => run.done } = {}) {
    const earlierJobs = recordsOf(project);
    const env = { ...project.env, CHAOS_SECRET: SECRETS.current };
    const child = startProcess(process.execPath, [cli, ...args, '--json'], {
      cwd: project.dir,
      env,
      input: '',
    });
    await during(child);
    const { code, stdout, stderr } = await child.done;
    const file = recordsOf(project).find((each) => !earlierJobs.includes(each));
    const texts = { stdout, stderr, record: file ? project.read(`.tssh/jobs/${file}`) : '' };
    const report = stdout.endsWith('}\n') ? JSON.parse(stdout) : undefined;
    const [before, after] = [now, (now = await fleet.snapshots(tree))];
    runs.push({ label, code, report, job: file?.replace('.jsonl', ''), texts, before, after });
    return runs.at(-1);
  }
  const apply = (label: string, options?) =>
    tssh(label, ['apply', ...tree.targets, ...tree.flags, '--diff'], options);
  const plan = () => tssh('plan', ['plan', ...tree.targets, ...tree.flags]);

  // A run without a fault shows what is right, and how much traffic there is to pick a byte from.
  fleet.reset(tree);
  const untouched = (now = await fleet.snapshots(tree));
  let foretold = chosen.plansRepair ? undefined : await plan();
  const bytesBefore = relay.bytes(byte.direction);
  const reference = await apply('apply without a fault');
  for (const { on, isGrouped } of tree.parts) {
    if (isGrouped && !fleet.hosts[on].sh('find /var/lib/tssh -path "*.group/*" -type f'))
      throw new Error(`${on} replaced no files as a group, so no fault can strike one.`);
  }
  const traffic = relay.bytes(byte.direction) - bytesBefore;
  const firstByte = byte.inLogin ? 0 : Math.min(fleet.loginBytes[byte.direction], traffic) * 0.95;
  const position = Math.floor(firstByte + byte.share * (traffic - firstByte));

  fleet.reset(tree);
  now = untouched;
  const installation = faults[0].name === 'tssh removed' ? copyOfTssh() : undefined;
  const scene = { fleet, host, relay, tree, part, installation, random: randomFor(seed, 'strike') };
  /** By the name of each fault that found something to act on. */
  const struck = {};
  function strike(moment: string, run?) {
    for (const { name } of faults.filter(({ when }) => when === moment)) {
      const effect = FAULTS[name].strike({ ...scene, run });
      if (effect !== false) struck[name] = effect ?? {};
    }
  }
  strike('before the run');
  const faulty = await apply('apply with the fault', {
    cli: installation && join(installation, 'dist/tssh.js'),
    async during(run) {
      relay.after(byte.direction, position, () => strike('at the byte', run));
      await run.done;
      relay.after(byte.direction, 0);
      strike('after the run');
      if (!FAULTS[faults[0].name].lasts) return;
      await fleet.snapshots(tree);
      host.sh(FAULTS[faults[0].name].lasts);
    },
  });

  // As from cron: its top file lacks the state that the failed run was given.
  if (tree.usesState && faulty.code !== 0) await tssh('plain apply', ['apply', ...tree.targets]);

  let rollback = chosen.rollsBackFirst ? await tssh('rollback', ['rollback', '--diff']) : undefined;
  foretold ??= await plan();
  const repair = await apply('next apply');
  const repairedFiles = tree.hosts.some(
    (name) => JSON.stringify(repair.before[name].files) !== JSON.stringify(repair.after[name].files),
  );
  const undone = !rollback && repairedFiles ? repair : faulty;
  rollback ??= await tssh('rollback', ['rollback', undone.job, '--diff']);

  return { runs, reference, faulty, repair, rollback, undone, foretold, struck, position };
}

function recordsOf(project) {
  const folder = project.path('.tssh/jobs');
  return existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : [];
}

/** An installation that a fault may remove. */
function copyOfTssh() {
  const folder = makeFolder({ 'package.json': readFileSync(join(checkout, 'package.json')) });
  cpSync(dirname(cliPath), join(folder, 'dist'), { recursive: true, preserveTimestamps: true });
  symlinkSync(join(checkout, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
