import { createInterface } from 'node:readline';
import type { Report } from '../engine/events/report.js';
import type { Output } from './output.js';
import { hostRanges } from './text/host-ranges.js';
import { BLANK, bold, paint, toned, type Line } from './text/line.js';
import { count } from './text/units.js';

/** The hosts on which the plan would change something. */
export const hostsToChange = ({ hosts }: Report): string[] =>
  Object.keys(hosts).filter((name) => hosts[name]?.steps.some(({ status }) => status === 'changed'));

/** Asks whether to apply a plan. Any answer but yes means no, and so do the end of input and an interrupt. */
export async function askToApply(plan: Report, terminal: Output, stop: AbortSignal): Promise<boolean> {
  const unseen = Object.keys(plan.hosts).filter((name) => {
    const host = plan.hosts[name];
    return host?.status !== 'ok' && host?.status !== 'changed';
  });
  const warning: Line = [
    toned('yellow', `The plan is incomplete for ${hostRanges(unseen)}. A yes does only what it shows.`),
  ];
  terminal.print(unseen.length > 0 ? [BLANK, warning] : [BLANK]);
  const question = bold(`Apply these changes to ${count(hostsToChange(plan).length, 'host')}?`);
  terminal.stream.write(paint([question, ' [y/N] '], terminal.colour));

  // With `terminal: false` the terminal stays in line mode, so Ctrl-C still sends SIGINT.
  const reader = createInterface({ input: process.stdin, terminal: false, signal: stop });
  const answer = await new Promise<string | undefined>((done) => {
    reader.once('line', done).once('close', () => done(undefined));
  });
  reader.close();
  terminal.print([BLANK]);
  return /^y(?:es)?$/i.test(answer?.trim() ?? '');
}
