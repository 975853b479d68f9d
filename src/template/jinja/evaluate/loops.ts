import {
  after,
  equals,
  iterate,
  PyError,
  PyFunction,
  PyObject,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { onlyWritesText } from '../syntax/purity.js';
import type { StatementOf } from '../syntax/tree.js';
import { assign } from './assign.js';
import { repeat, using } from './chaining.js';
import type { Compiler } from './compiler.js';
import { compileTruth, compileValue } from './expressions.js';
import type { Execute, Frame, Jump } from './frame.js';
import { withLoopCache } from './loop-cache.js';
import { capture } from './macros.js';
import { compileBody } from './statements.js';

export function compileFor(node: StatementOf<'for'>, compiler: Compiler): Execute {
  const site = compiler.site(node);
  const isCached = !compiler.inCachedLoop && onlyWritesText(node);
  if (isCached) compiler.inCachedLoop = true;
  const test = node.test && compileTruth(node.test, compiler);
  const body = compileBody(node.body, compiler);
  const otherwise = compileBody(node.otherwise, compiler);
  if (isCached) compiler.inCachedLoop = false;

  const enter = (item: PyValue, frame: Frame): Frame => {
    const inner = frame.inner();
    frame.run.site = site;
    frame.run.spend(1);
    assign(node.target, item, inner);
    return inner;
  };

  const runLoop = (items: PyValue, frame: Frame, depth: number): Awaitable<Jump> => {
    const accepts = test && ((item: PyValue) => test(enter(item, frame)));
    const recurse = (children: PyValue): Awaitable<string> =>
      capture(frame, (inner) => runLoop(children, inner, depth + 1));
    const loop = new Loop(iterate(items), depth, accepts, node.recursive ? recurse : undefined);
    const runIteration = (item: PyValue | undefined): Awaitable<boolean> => {
      if (item === undefined) return false;
      const inner = enter(item, frame);
      inner.own.set('loop', loop);
      return after(body(inner), goesOn);
    };
    const done = repeat(() => after(loop.peek(++loop.index), runIteration));
    return after(done, () => (loop.isEmpty ? otherwise(frame.inner()) : undefined));
  };

  const runWhole = (items: PyValue, frame: Frame): Awaitable<Jump> => runLoop(items, frame, 0);
  const run = isCached ? withLoopCache(runWhole) : runWhole;
  return using(compileValue(node.items, compiler), site, run);
}

const goesOn = (jump: Jump): boolean => jump !== 'break';

/**
 * The variable `loop`. The filter in `for x in items if test` is evaluated for each item as late as possible, so
 * it sees what earlier iterations changed.
 */
class Loop extends PyObject {
  readonly typeName = 'loop';
  index = -1;
  private readonly accepted: PyValue[] = [];
  private tried = 0;
  private lastSeen?: PyValue[];

  constructor(
    private readonly items: readonly PyValue[],
    private readonly depth: number,
    private readonly accepts?: (item: PyValue) => Awaitable<boolean>,
    private readonly recurse?: (items: PyValue) => Awaitable<string>,
  ) {
    super();
  }

  get isEmpty(): boolean {
    return this.index === 0 && (this.accepts ? this.accepted : this.items).length === 0;
  }

  peek(index: number): Awaitable<PyValue | undefined> {
    const { accepts, accepted, items } = this;
    if (!accepts) return items[index];
    const filled = repeat(() => {
      const item = items[this.tried];
      if (item === undefined || accepted.length > index) return false;
      this.tried++;
      return after(accepts(item), (holds) => {
        if (holds) accepted.push(item);
        return true;
      });
    });
    return after(filled, () => accepted[index]);
  }

  override call([items = null]: readonly PyValue[]): Awaitable<PyValue> {
    if (!this.recurse) throw new PyError('To call loop(), end its "for" tag with "recursive".');
    return this.recurse(items);
  }

  override getAttribute(name: string): Awaitable<PyValue | undefined> {
    const { index } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'first':
        return index === 0;
      case 'last':
        return after(this.peek(index + 1), (next) => next === undefined);
      case 'length':
        return this.lengthLess(0);
      case 'revindex':
        return this.lengthLess(index);
      case 'revindex0':
        return this.lengthLess(index + 1);
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return index === 0 ? new Undefined('There is no item before the first.') : this.peek(index - 1);
      case 'nextitem':
        return this.peek(index + 1);
      case 'cycle':
        return new PyFunction(name, (values) => {
          if (values.length === 0) throw new PyError('loop.cycle needs at least one value.');
          return values[index % values.length] ?? null;
        });
      case 'changed':
        return new PyFunction(name, (values) => {
          const before = this.lastSeen;
          this.lastSeen = [...values];
          return !before || !equals(before, this.lastSeen);
        });
      default:
        return undefined;
    }
  }

  private lengthLess(count: number): Awaitable<number> {
    return after(this.peek(Infinity), () => (this.accepts ? this.accepted : this.items).length - count);
  }
}
