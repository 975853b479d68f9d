import type { ListedStep } from '../compile/plan.js';
import type { Failure, HostOutcome } from '../engine/events.js';
import type { Json } from '../source/value.js';
import { groupedSections, ownError } from './host-groups.js';
import { stepId } from './step-title.js';
import { dim, indent, type Line } from './text/line.js';
import { quoted } from './text/quoted.js';
import { count } from './text/units.js';
import { inline } from './text/value.js';

interface Compiled {
  readonly error: Failure | null;
  readonly hosts: Readonly<Record<string, HostOutcome & { readonly steps: readonly ListedStep[] }>>;
}

/** Each host's steps in the order in which they run, with their arguments. */
export function compileLines(compiled: Compiled): Line[] {
  return groupedSections(
    Object.entries(compiled.hosts).map(([host, { status, error, steps }]) => {
      const digits = String(steps.length).length;
      return {
        host,
        status,
        error: ownError(error, compiled.error),
        note: error && steps.length === 0 ? [] : [dim(count(steps.length, 'step'))],
        body: steps.flatMap((step, i) => [
          [dim(`${String(i + 1).padStart(digits)}. `), ...stepId(step), dim(`  in ${step.sls}`)],
          ...indent(digits + 4, argumentLines(step)),
        ]),
      };
    }),
  );
}

function argumentLines({ args, id, name, content }: ListedStep): Line[] {
  const listed = Object.entries<Json>({ name, ...args }).filter(
    ([key, value]) => key !== 'name' || value !== id,
  );
  if (content !== undefined) listed.push(['rendered', content]);
  return listed.flatMap(([key, value]) => argument(key, value));
}

function argument(name: string, value: Json): Line[] {
  if (typeof value === 'string' && value.includes('\n')) return [[dim(`${name}:`)], ...quoted(value)];
  return [[dim(`${name}: `), inline(value)]];
}
