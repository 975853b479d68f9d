import { once } from 'node:events';
import { startDemo } from '../demo/index.js';
import type { HostStatus } from '../engine/events/events.js';
import type { Report } from '../engine/events/report.js';
import { quote, quoteAll } from '../platform/posix/quote.js';
import { InputError } from '../input/problem.js';
import { DEMO_ENDING, demoHeading, demoInvitation, demoOpening } from '../views/commands/demo.js';
import type { Context } from './command.js';
import { converge } from './converge.js';
import { EXIT, type Document, type CommandResult } from './result.js';
import { packageRoot } from './package.js';

type Demo = Awaited<ReturnType<typeof startDemo>>;

/** One of the demo's three applies. */
interface DemoRun {
  /** Prepares the hosts for this run, and returns the sentence that introduces it. */
  readonly prepare: (demo: Demo) => Promise<string> | string;
  readonly diff: boolean;
  /** What the run should do, for the error message if it does not. */
  readonly expectation: string;
  readonly isAsExpected: (statuses: readonly HostStatus[]) => boolean;
}

interface DemoDocument extends Document {
  readonly dir: string;
  readonly runs: readonly Report[];
  /** The host reports of the last run. */
  readonly hosts: Report['hosts'];
}

const TARGET = '*';

const DEMO_RUNS: readonly DemoRun[] = [
  {
    prepare: () => 'The hosts are empty. Bring them to their state. The web servers wait for the database.',
    diff: false,
    expectation: 'change every host',
    isAsExpected: (statuses) => statuses.every((status) => status === 'changed'),
  },
  {
    prepare: () => 'Again. They are right already, so nothing changes.',
    diff: false,
    expectation: 'change nothing',
    isAsExpected: (statuses) => statuses.every((status) => status === 'ok'),
  },
  {
    prepare: async (demo) => `${await demo.damage()} Repair it.`,
    diff: true,
    expectation: 'repair one host and leave the others alone',
    isAsExpected: (statuses) => statuses.filter((status) => status !== 'ok').join() === 'changed',
  },
];

/** Implements `tssh demo`: applies the example to throw-away servers three times, and checks each result. */
export async function runDemoCommand(context: Context): Promise<CommandResult> {
  const { flags, stop, show } = context;
  if (flags.inventory ?? flags.states ?? flags.pillar ?? flags.saltConfig ?? flags.var) {
    const message =
      'demo runs only its own example, so it takes no --inventory, --states, --pillar, --salt-config or --var.';
    throw new InputError('usage', { message });
  }
  const demo = await startDemo(packageRoot);
  try {
    show(demoOpening(demo.dir, demo.hosts));
    const document = await runAll(demo, context);
    if (document.error || stop.aborted) return { document, exitCode: EXIT.failed };
    if (flags.keep) await keepServersUp(document, context);
    else show(DEMO_ENDING);
    return { document, exitCode: EXIT.ok };
  } finally {
    await demo.stop({ keepFolder: false });
  }
}

async function runAll(demo: Demo, context: Context): Promise<DemoDocument> {
  const runs: Report[] = [];
  let error: Document['error'] = null;
  for (const [index, run] of DEMO_RUNS.entries()) {
    if (error || context.stop.aborted) break;
    const command = `tssh apply '${TARGET}'${run.diff ? ' --diff' : ''}`;
    context.show(demoHeading(index + 1, DEMO_RUNS.length, await run.prepare(demo), command));
    const flags = { C: demo.dir, json: context.flags.json, diff: run.diff };
    const report = await converge({ ...context, targets: [TARGET], flags });
    runs.push(report);
    error = report.error;
    if (!run.isAsExpected(Object.values(report.hosts).map((host) => host.status))) {
      error ??= {
        code: 'demo',
        message: `Run ${index + 1} of the demo was to ${run.expectation}, and did not.`,
      };
    }
  }
  return { version: 1, error, dir: demo.dir, hosts: runs.at(-1)?.hosts ?? {}, runs };
}

async function keepServersUp(document: DemoDocument, { show, publish, stop }: Context): Promise<void> {
  show(demoInvitation(quote(document.dir), quoteAll(process.argv.slice(0, 2))));
  publish(document);
  await once(stop, 'abort');
}
