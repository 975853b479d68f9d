// Caches the output of a long `for`. A loop over the inventory usually gives every host the same text, and running it
// for each host would take time quadratic in the number of hosts. A loop that only writes text records what it reads
// from outside, and runs again only if its items or one of those values differ.
import {
  after,
  deepCopy,
  iterate,
  PyDict,
  PyFloat,
  PyObject,
  PyTuple,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { repeat } from './chaining.js';
import { Frame, type Evaluate, type Jump } from './frame.js';
import { Output } from './output.js';

/** A loop that does less work than this is quicker to run than to compare. */
const LEAST_WORK = 100;
/** A loop that missed this often in a row probably differs for each host, and is recorded only now and then. */
const MOST_MISSES = 16;
/** Ends the comparison of values that contain themselves, or one part very often. */
const [MOST_COMPARED, DEEPEST] = [1_000_000, 50];

type Read = (frame: Frame) => Awaitable<PyValue | undefined>;

/** The scope between a loop and what surrounds it. It records what the loop reads from there, in order. */
class Recording extends Frame {
  readonly inputs = new Map<string | Evaluate, { read: Read; value: PyValue | undefined }>();

  /** `isComparable` turns false once the loop has got an object such as a macro, through which it could change a value. */
  constructor(
    private readonly around: Frame,
    public isComparable: boolean,
  ) {
    super(around.run, around.fileState, new Output(), around);
  }

  override lookup(name: string): PyValue | undefined {
    const value = this.around.lookup(name);
    if (!this.inputs.has(name)) this.add(name, (frame) => frame.lookup(name), value);
    return value;
  }

  readPath(read: Evaluate): Awaitable<PyValue> {
    const known = this.inputs.get(read)?.value;
    if (known !== undefined && this.isComparable) return known;
    return after(read(this.around), (value) => {
      this.add(read, read, value);
      return value;
    });
  }

  private add(key: string | Evaluate, read: Read, value: PyValue | undefined): void {
    this.inputs.set(key, { read, value });
    this.isComparable &&= areSame(value, value);
  }
}

/** Records a path such as `pillar.port` as one input, so that the rest of `pillar` may differ between hosts. */
export const asOneInput =
  (root: string, read: Evaluate): Evaluate =>
  (frame) => {
    for (let scope: Frame | undefined = frame; scope && !scope.own.has(root); scope = scope.outer)
      if (scope instanceof Recording) return scope.readPath(read);
    return read(frame);
  };

interface LoopRun {
  readonly items: PyValue;
  readonly inputs: readonly { readonly read: Read; readonly value: PyValue | undefined }[];
  readonly out: Output;
  readonly work: number;
}

type RunLoop = (items: PyValue, frame: Frame) => Awaitable<Jump>;

/** Returns `runLoop`, remembering its last run. Only for a loop of which `onlyWritesText` holds. */
export function withLoopCache(runLoop: RunLoop): RunLoop {
  let last: LoopRun | undefined;
  let misses = 0;

  const record: RunLoop = (items, frame) => {
    if (++misses > MOST_MISSES && misses % MOST_MISSES !== 0) return runLoop(items, frame);
    const [recording, workBefore] = [new Recording(frame, areSame(items, items)), frame.run.work];
    return after(runLoop(items, recording), (jump) => {
      const [{ out }, work] = [recording, frame.run.work - workBefore];
      frame.out.append(out);
      if (jump !== undefined || work < LEAST_WORK || !recording.isComparable) return jump;
      const inputs = [...recording.inputs.values()];
      // The loop may have read a host's facts with a warning, so the values are tested again. They are
      // copied, because the template may modify them after the loop.
      if (inputs.every(({ value }) => areSame(value, value)) && areSame(items, items))
        last = {
          items: deepCopy(items),
          inputs: inputs.map(({ read, value }) => ({ read, value: value && deepCopy(value) })),
          out,
          work,
        };
      return undefined;
    });
  };

  return (given, frame) => {
    const [known, items] = [last, [...iterate(given)]];
    if (!known || !areSame(known.items, items)) return record(items, frame);
    // Reading stops at the first difference, so nothing is fetched that the loop itself would not have reached.
    let index = 0;
    const compared = repeat(() => {
      const input = known.inputs[index];
      return !!input && after(input.read(frame), (value) => areSame(input.value, value) && ++index > 0);
    });
    return after(compared, () => {
      if (index < known.inputs.length) return record(items, frame);
      misses = 0;
      frame.run.spend(known.work);
      frame.out.append(known.out);
      return undefined;
    });
  };
}

/** Whether no loop could tell the values apart. That is stricter than `==`, for which 1 equals True. */
function areSame(first: PyValue | undefined, second: PyValue | undefined): boolean {
  let compared = 0;
  const all = (a: readonly PyValue[], b: readonly PyValue[], depth: number): boolean =>
    a.length === b.length && depth < DEEPEST && a.every((item, index) => same(item, b[index], depth + 1));

  function same(a: PyValue | undefined, b: PyValue | undefined, depth: number): boolean {
    if (typeof a !== 'object' || a === null) return a === b;
    if (++compared > MOST_COMPARED) return false;
    if (Array.isArray(a)) return Array.isArray(b) && all(a, b, depth);
    if (a instanceof PyTuple)
      return b instanceof PyTuple && a.fields?.join() === b.fields?.join() && all(a.items, b.items, depth);
    if (a instanceof PyObject) return b instanceof PyObject && (a.isInterchangeable?.(b) ?? false);
    if (a instanceof PyFloat) return b instanceof PyFloat && Object.is(a.value, b.value);
    if (a instanceof Undefined) return b instanceof Undefined && a.lenient === b.lenient;
    return (
      b instanceof PyDict &&
      a.ordered === b.ordered &&
      all(a.keys(), b.keys(), depth) &&
      all(a.values(), b.values(), depth)
    );
  }
  return same(first, second, 0);
}
