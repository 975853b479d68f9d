import { createHash } from 'node:crypto';
import type { ListedStep } from '../compile/plan.js';
import type { Failure, HostOutcome } from '../engine/events.js';
import type { Json } from '../source/value.js';
import { eachGroup, ownError } from './host-groups.js';
import { stepId } from './step-title.js';
import { BLANK, dim, indent, type Line } from './text/line.js';
import { quoted } from './text/quoted.js';
import { count } from './text/units.js';
import { inline } from './text/value.js';

interface Compiled {
  readonly error: Failure | null;
  readonly hosts: Readonly<Record<string, HostOutcome & { readonly steps: readonly ListedStep[] }>>;
}

/** Each host's steps in the order in which they run, with their arguments. A fleet's are too many to hold at once. */
export function* compileBlocks(compiled: Compiled): Generator<Line[]> {
  const sections = Object.entries(compiled.hosts).map(([host, { status, error, steps }]) => ({
    host,
    status,
    error: ownError(error, compiled.error),
    note: error && steps.length === 0 ? [] : [dim(count(steps.length, 'step'))],
    body: [[createHash('sha256').update(JSON.stringify(steps)).digest('hex')]],
    abridge: () => stepLines(steps),
  }));
  let gap: Line[] = [];
  for (const block of eachGroup(sections)) {
    yield gap.concat(block);
    gap = [BLANK];
  }
}

function stepLines(steps: readonly ListedStep[]): Line[] {
  const digits = String(steps.length).length;
  const lines: Line[] = [];
  for (const [index, step] of steps.entries()) {
    lines.push([dim(`${String(index + 1).padStart(digits)}. `), ...stepId(step), dim(`  in ${step.sls}`)]);
    for (const line of indent(digits + 4, argumentLines(step))) lines.push(line);
  }
  return lines;
}

function argumentLines({ args, id, name, content }: ListedStep): Line[] {
  const listed = Object.entries<Json>({ name, ...args }).filter(
    ([key, value]) => key !== 'name' || value !== id,
  );
  if (content !== undefined) listed.push(['rendered', content]);
  return ([] as Line[]).concat(...listed.map(([key, value]) => argument(key, value)));
}

function argument(name: string, value: Json): Line[] {
  if (typeof value === 'string' && value.includes('\n')) return [[dim(`${name}:`)], ...quoted(value)];
  return [[dim(`${name}: `), inline(value)]];
}
