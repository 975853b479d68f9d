import type { ListedStep } from '../compile/model/plan.js';
import type { Failure, HostOutcome } from '../engine/events/events.js';
import type { Json } from '../input/value.js';
import { kindsOf } from './alike.js';
import { BODY_MARGIN, groupsOf, ownError } from './host-groups.js';
import { stepId } from './step-title.js';
import { BLANK, dim } from './text/line.js';
import { Page, type Passage } from './text/page.js';
import { count } from './text/units.js';
import { inline } from './text/value.js';

interface Compiled {
  readonly error: Failure | null;
  readonly hosts: Readonly<Record<string, HostOutcome & { readonly steps: readonly ListedStep[] }>>;
}

const PAGE_BYTES = 60_000;

/** Each host's steps in the order in which they run, with their arguments. A fleet's are too many to hold at once. */
export function* compilePages(compiled: Compiled, colour: boolean): Generator<Passage> {
  const hosts = Object.entries(compiled.hosts);
  const kinds = kindsOf(hosts.map(([, { steps }]) => steps));
  const sections = hosts.map(([host, { status, error, steps }], index) => ({
    host,
    status,
    error: ownError(error, compiled.error),
    note: error && steps.length === 0 ? [] : [dim(count(steps.length, 'step'))],
    body: [[String(kinds[index])]],
    steps,
  }));
  const page = new Page(colour);
  const steps = new StepWriter(page);
  for (const [place, { section, heading, ending }] of groupsOf(sections).entries()) {
    if (place > 0) page.add(0, BLANK);
    page.add(0, heading);
    const digits = String(section.steps.length).length;
    for (const [index, step] of section.steps.entries()) {
      steps.write(step, index, digits);
      if (page.size >= PAGE_BYTES) yield page.take();
    }
    for (const line of ending) page.add(0, line);
  }
  yield page.take();
}

/** A step as printed. The next host's step in that place is often the same, or has the same arguments. */
interface Shown {
  step: ListedStep;
  readonly digits: number;
  /** Absent where it is the id. */
  readonly name: Json | undefined;
  readonly args: Passage;
  /** Kept once a second host has had the step. */
  whole: Passage | undefined;
}

class StepWriter {
  private readonly shown: Shown[] = [];

  constructor(private readonly page: Page) {}

  write(step: ListedStep, index: number, digits: number): void {
    const { page, shown } = this;
    const last = shown[index]?.digits === digits ? shown[index] : undefined;
    const isSame = last?.step === step;
    if (isSame && last.whole) {
      page.repeat(last.whole);
      return;
    }
    const start = page.size;
    const number = String(index + 1);
    page.add(BODY_MARGIN, [dim(`${number.padStart(digits)}. `), ...stepId(step), dim(`  in ${step.sls}`)]);
    const margin = BODY_MARGIN + digits + 4;
    const given = Object.hasOwn(step.args, 'name') ? step.args['name'] : step.name;
    const name = given === step.id ? undefined : given;
    let own = last;
    if (own?.step.args === step.args && own.name === name) page.repeat(own.args);
    else
      own = shown[index] = { step, digits, name, args: this.writeArguments(step, margin), whole: undefined };
    if (step.content !== undefined) this.writeArgument(margin, 'rendered', step.content);
    own.step = step;
    own.whole = isSame ? page.since(start) : undefined;
  }

  private writeArguments({ args, id, name }: ListedStep, margin: number): Passage {
    const start = this.page.size;
    for (const [key, value] of Object.entries<Json>({ name, ...args }))
      if (key !== 'name' || value !== id) this.writeArgument(margin, key, value);
    return this.page.since(start);
  }

  private writeArgument(margin: number, name: string, value: Json): void {
    if (typeof value === 'string' && value.includes('\n')) {
      this.page.add(margin, [dim(`${name}:`)]);
      this.page.quote(margin, value);
    } else this.page.add(margin, [dim(`${name}: `), inline(value)]);
  }
}
