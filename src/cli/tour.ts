import { once } from 'node:events';
import { startDemo } from '../demo/index.js';
import type { HostStatus } from '../engine/events/events.js';
import type { Report } from '../engine/events/report.js';
import { quote, quoteAll } from '../platform/posix/quote.js';
import { InputError } from '../input/problem.js';
import { DEMO_ENDING, demoHeading, demoInvitation, demoOpening } from '../views/demo.js';
import type { Context } from './command.js';
import { converge } from './converge.js';
import { EXIT, type Document, type Outcome } from './outcome.js';
import { packageRoot } from './package.js';

type Demo = Awaited<ReturnType<typeof startDemo>>;

interface Act {
  /** Sets the scene, and tells it. */
  readonly prepare: (demo: Demo) => Promise<string> | string;
  readonly diff: boolean;
  readonly promise: string;
  readonly kept: (statuses: readonly HostStatus[]) => boolean;
}

interface TourDocument extends Document {
  readonly dir: string;
  readonly runs: readonly Report[];
  /** Those of the last run. */
  readonly hosts: Report['hosts'];
}

const TARGET = 'web*';

const ACTS: readonly Act[] = [
  {
    prepare: () => 'The web servers are empty. Bring them to their state.',
    diff: false,
    promise: 'change every host',
    kept: (statuses) => statuses.every((status) => status === 'changed'),
  },
  {
    prepare: () => 'Again. They are right already, so nothing changes.',
    diff: false,
    promise: 'change nothing',
    kept: (statuses) => statuses.every((status) => status === 'ok'),
  },
  {
    prepare: async (demo) => `${await demo.damage()} Repair it.`,
    diff: true,
    promise: 'repair one host and leave the others alone',
    kept: (statuses) => statuses.filter((status) => status !== 'ok').join() === 'changed',
  },
];

/** The body of `tssh demo`: ordinary applies to throw-away servers, each checked against what was told. */
export async function giveTour(context: Context): Promise<Outcome> {
  const { flags, stop, show } = context;
  if (flags.inventory ?? flags.states ?? flags.pillar ?? flags.var) {
    const message =
      'demo runs only its own example, so it takes no --inventory, --states, --pillar or --var.';
    throw new InputError('usage', { message });
  }
  const demo = await startDemo(packageRoot);
  try {
    show(demoOpening(demo.dir, demo.hosts));
    const document = await play(demo, context);
    if (document.error || stop.aborted) return { document, exitCode: EXIT.failed };
    if (flags.keep) await keepUp(document, context);
    else show(DEMO_ENDING);
    return { document, exitCode: EXIT.ok };
  } finally {
    await demo.stop({ keepFolder: false });
  }
}

async function play(demo: Demo, context: Context): Promise<TourDocument> {
  const runs: Report[] = [];
  let error: Document['error'] = null;
  for (const [index, act] of ACTS.entries()) {
    if (error || context.stop.aborted) break;
    const command = `tssh apply '${TARGET}'${act.diff ? ' --diff' : ''}`;
    context.show(demoHeading(index + 1, ACTS.length, await act.prepare(demo), command));
    const flags = { C: demo.dir, json: context.flags.json, diff: act.diff };
    const report = await converge({ ...context, targets: [TARGET], flags });
    runs.push(report);
    error = report.error;
    if (!act.kept(Object.values(report.hosts).map((host) => host.status))) {
      error ??= { code: 'demo', message: `Run ${index + 1} of the demo was to ${act.promise}, and did not.` };
    }
  }
  return { version: 1, error, dir: demo.dir, hosts: runs.at(-1)?.hosts ?? {}, runs };
}

async function keepUp(document: TourDocument, { show, publish, stop }: Context): Promise<void> {
  show(demoInvitation(quote(document.dir), quoteAll(process.argv.slice(0, 2))));
  publish(document);
  await once(stop, 'abort');
}
