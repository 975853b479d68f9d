import type { ListedStep } from '../compile/model/plan.js';
import type { Failure, HostOutcome } from '../engine/events/events.js';
import type { Json } from '../input/value.js';
import { equalityClasses } from './equality-classes.js';
import { BODY_MARGIN, groupsOf, ownError } from './host-groups.js';
import { stepId } from './step-title.js';
import { BLANK, dim } from './text/line.js';
import { OutputBuffer, type PrintableBytes } from './text/output-buffer.js';
import { count } from './text/units.js';
import { inline } from './text/value.js';

interface Compiled {
  readonly error: Failure | null;
  readonly hosts: Readonly<Record<string, HostOutcome & { readonly steps: readonly ListedStep[] }>>;
}

const CHUNK_BYTES = 60_000;

/** Each host's steps in the order in which they run, with their arguments. A fleet's are too many to hold at once. */
export function* compileChunks(compiled: Compiled, colour: boolean): Generator<PrintableBytes> {
  const hosts = Object.entries(compiled.hosts);
  const classes = equalityClasses(hosts.map(([, { steps }]) => steps));
  const sections = hosts.map(([host, { status, error, steps }], index) => ({
    host,
    status,
    error: ownError(error, compiled.error),
    note: error && steps.length === 0 ? [] : [dim(count(steps.length, 'step'))],
    body: [[String(classes[index])]],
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
    for (const line of ending) buffer.add(0, line);
  }
  yield buffer.take();
}

/** A step as printed. The next host's step in that place is often the same, or has the same arguments. */
interface PrintedStep {
  step: ListedStep;
  readonly digits: number;
  /** Absent where it is the id. */
  readonly name: Json | undefined;
  readonly args: PrintableBytes;
  /** Kept once a second host has had the step. */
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
