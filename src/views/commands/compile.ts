import type { ListedOutsideStep, ListedStep } from '../../compile/model/plan.js';
import type { Failure, HostOutcome } from '../../engine/events/events.js';
import type { Json } from '../../input/value.js';
import { equalityClasses } from './equality-classes.js';
import { BODY_MARGIN, groupsOf, ownError } from '../host-groups.js';
import { stepId } from '../step-title.js';
import { BLANK, dim, type Line } from '../text/line.js';
import { OutputBuffer, type PrintableBytes } from '../text/output-buffer.js';
import { count } from '../text/units.js';
import { inline } from '../text/value.js';

interface Listed {
  readonly steps: readonly ListedStep[];
  readonly outside?: readonly ListedOutsideStep[];
}

interface Compiled {
  readonly error: Failure | null;
  readonly hosts: Readonly<Record<string, HostOutcome & Listed>>;
}

const CHUNK_BYTES = 60_000;

/**
 * Yields the output of `tssh compile`: each host's steps in run order, with their arguments. It comes in chunks,
 * because a large fleet's listing is too big to keep in memory.
 */
export function* compileChunks(compiled: Compiled, colour: boolean): Generator<PrintableBytes> {
  const hosts = Object.entries(compiled.hosts);
  const classes = equalityClasses(hosts.map(([, { steps }]) => steps));
  const sections = hosts.map(([host, { status, error, steps, outside = [] }], index) => ({
    host,
    status,
    error: ownError(error, compiled.error),
    note: error && steps.length === 0 ? [] : [dim(count(steps.length, 'step'))],
    // `groupsOf` groups hosts by their body. The class number stands in for the steps, and is not printed.
    body: [[String(classes[index])], ...outside.map(outsideLine)],
    steps,
  }));
  const buffer = new OutputBuffer(colour);
  const steps = new StepWriter(buffer);
  for (const [place, { section, heading, ending }] of groupsOf(sections).entries()) {
    if (place > 0) buffer.add(0, BLANK);
    buffer.add(0, heading);
    const digits = String(section.steps.length).length;
    for (const [index, step] of section.steps.entries()) {
      steps.write(step, index, digits);
      if (buffer.size >= CHUNK_BYTES) yield buffer.take();
    }
    for (const line of section.body.slice(1)) buffer.add(BODY_MARGIN, line);
    for (const line of ending) buffer.add(0, line);
  }
  yield buffer.take();
}

const outsideLine = (step: ListedOutsideStep): Line => [
  dim(step.checked ? 'only checked: ' : 'not run or checked: '),
  ...stepId(step),
  dim(`  in ${step.sls}, for ${step.neededBy.join(', ')}`),
];

/**
 * The step that was last printed at one position, with its bytes. The next host often has the same step or the
 * same arguments there, and then the bytes are copied instead of formatted again.
 */
interface PrintedStep {
  step: ListedStep;
  readonly digits: number;
  /** The step's `name`, or undefined if that equals its id. */
  readonly name: Json | undefined;
  readonly args: PrintableBytes;
  /** The bytes of the whole step. They are saved only once a second host has had the same step. */
  whole: PrintableBytes | undefined;
}

class StepWriter {
  private readonly printed: PrintedStep[] = [];

  constructor(private readonly buffer: OutputBuffer) {}

  write(step: ListedStep, index: number, digits: number): void {
    const { buffer, printed } = this;
    const last = printed[index]?.digits === digits ? printed[index] : undefined;
    const isSame = last?.step === step;
    if (isSame && last.whole) {
      buffer.repeat(last.whole);
      return;
    }
    const start = buffer.size;
    const number = String(index + 1);
    buffer.add(BODY_MARGIN, [dim(`${number.padStart(digits)}. `), ...stepId(step), dim(`  in ${step.sls}`)]);
    const margin = BODY_MARGIN + digits + 4;
    const given = Object.hasOwn(step.args, 'name') ? step.args['name'] : step.name;
    const name = given === step.id ? undefined : given;
    let own = last;
    if (own?.step.args === step.args && own.name === name) buffer.repeat(own.args);
    else
      own = printed[index] = {
        step,
        digits,
        name,
        args: this.writeArguments(step, margin),
        whole: undefined,
      };
    if (step.content !== undefined) this.writeArgument(margin, 'rendered', step.content);
    own.step = step;
    own.whole = isSame ? buffer.since(start) : undefined;
  }

  private writeArguments({ args, id, name }: ListedStep, margin: number): PrintableBytes {
    const start = this.buffer.size;
    for (const [key, value] of Object.entries<Json>({ name, ...args }))
      if (key !== 'name' || value !== id) this.writeArgument(margin, key, value);
    return this.buffer.since(start);
  }

  private writeArgument(margin: number, name: string, value: Json): void {
    if (typeof value === 'string' && value.includes('\n')) {
      this.buffer.add(margin, [dim(`${name}:`)]);
      this.buffer.quote(margin, value);
    } else this.buffer.add(margin, [dim(`${name}: `), inline(value)]);
  }
}
