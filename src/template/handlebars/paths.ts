// Resolves variable paths such as `vars.port`, `../name` and `@index`, and describes missing ones.
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import { isMap, Scalar, type Value } from '../../input/value.js';
import { Deferred } from '../deferred.js';
import { hostNameOf } from '../host-values.js';
import type { Finding, Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import { childOf, keysOf, kindOf } from './values.js';
import type { Reads } from './reads.js';
import type { Path } from './syntax.js';

/** The scope that one `#with`, or one iteration of an `#each`, opens. */
export interface Frame {
  readonly parent?: Frame;
  readonly context: Value;
  /** The block parameters (`as |item|`) of this block and of the blocks around it. */
  readonly parameters?: ReadonlyMap<string, Value>;
  readonly iteration?: Iteration;
}

export interface Iteration {
  readonly key: Scalar;
  readonly index: Scalar;
  readonly first: Scalar;
  readonly last: Scalar;
}

/** `@key`, `@index`, `@first` and `@last`. Few loops read them, so they are computed on demand. */
export class KnownIteration implements Iteration {
  constructor(
    private readonly at: string | number,
    private readonly count: number,
    private readonly size: number,
  ) {}

  get key(): Scalar {
    return Scalar.of(this.at);
  }

  get index(): Scalar {
    return Scalar.of(this.count);
  }

  get first(): Scalar {
    return Scalar.of(this.count === 0);
  }

  get last(): Scalar {
    return Scalar.of(this.count === this.size - 1);
  }
}

/**
 * Builds the error for a missing variable. It is lazy because `#if` often tests a missing name, which is no error.
 */
type MissingVariable = () => Finding;

const ITERATION_NAMES = ['key', 'index', 'first', 'last'] as const;

export function resolvePath(path: Path, frame: Frame, scope: Scope, reads: Reads): Value | MissingVariable {
  const start =
    path.from === 'data' ? startOfData(path, frame, scope) : startOfName(path, frame, scope, reads);
  if (typeof start === 'function') return start;
  let value = start;
  const { parts } = path;
  for (let index = path.from === 'this' ? 0 : 1; index < parts.length; index++) {
    if (value instanceof Unknown) {
      scope.assumptions.noteUnknown();
      const { outputs } = scope.templateContext;
      if (value instanceof Deferred && !outputs) return partOfOutput(value, path, index, scope);
      if (value instanceof Deferred && outputs) value = value.evaluate(outputs);
    }
    const child = reads.childOf(value, parts[index] ?? '', path.at);
    if (child === undefined) return missingChild(path, index, value, scope);
    value = child;
  }
  if (value instanceof Unknown || value === scope.names) scope.assumptions.noteUnknown();
  return value;
}

/** Defers the rest of a path that leads into an output, as `params.db.port` does if `db` was given one. */
function partOfOutput(whole: Deferred, path: Path, start: number, scope: Scope): Deferred {
  return scope.templateContext.deferred.add(whole.needs, false, (outputs) =>
    path.parts.slice(start).reduce((parent: Value, part, offset) => {
      const child = childOf(parent, part);
      if (child !== undefined) return child;
      throw new InputError('states', missingChild(path, start + offset, parent, scope)());
    }, whole.evaluate(outputs)),
  );
}

function framesFrom(frame: Frame): Frame[] {
  const frames = [];
  for (let next: Frame | undefined = frame; next; next = next.parent) frames.push(next);
  return frames;
}

function startOfData(
  { parts: [name = ''], depth, at }: Path,
  frame: Frame,
  scope: Scope,
): Value | MissingVariable {
  if (name === 'root') return scope.names;
  const known = ITERATION_NAMES.find((candidate) => candidate === name);
  const iteration = framesFrom(frame).filter((outer) => outer.iteration)[depth]?.iteration;
  if (known && iteration) return iteration[known];
  const message = known
    ? `"@${name}" is set only inside #each.`
    : `there is no "@${name}".${didYouMean(name, [...ITERATION_NAMES, 'root'])}`;
  return () => ({ message, at, kind: 'definite' });
}

/**
 * Resolves the first part of a path. A bare name is a block parameter, else a key of the current item, else a
 * top-level name. `facts` is that of the innermost host that a block has opened, however deep the tag is inside it.
 */
function startOfName(path: Path, frame: Frame, scope: Scope, reads: Reads): Value | MissingVariable {
  const { parts, depth, at } = path;
  const start = depth === 0 ? frame : framesFrom(frame)[depth];
  if (!start) return () => ({ message: '"../" goes up past the outermost block.', at, kind: 'definite' });
  const { context } = start;
  if (path.from === 'this') return context;

  const name = parts[0] ?? '';
  const parameter = depth === 0 && frame.parameters?.get(name);
  if (parameter) return parameter;
  const own = childOf(context, name);
  if (name === 'facts' && own === undefined) {
    for (let outer: Frame | undefined = start; outer; outer = outer.parent) {
      const host = hostNameOf(outer.context);
      if (host !== undefined) return reads.factsOf(host, at);
    }
  }
  const topLevel = context === scope.names ? own : scope.names.get(name);
  // If the item has a scalar `host: db1`, then `host.name` cannot be inside it, and means the top-level `host`.
  const cannotBeOwn = own instanceof Scalar && parts.length > 1;
  const meansTopLevel = cannotBeOwn && topLevel !== undefined;
  if (cannotBeOwn || own === undefined || context === scope.names) reads.topLevel?.add(path);
  const found = meansTopLevel ? topLevel : (own ?? topLevel ?? (scope.open ? UNKNOWN : undefined));
  return found ?? missingName(path, frame, scope);
}

const missingName =
  (path: Path, frame: Frame, scope: Scope): MissingVariable =>
  () =>
    describeMissingName(path, framesFrom(frame), scope);

function describeMissingName(
  { parts: [name = ''], at }: Path,
  frames: readonly Frame[],
  scope: Scope,
): Finding {
  const inReach = frames[0]?.parameters?.keys() ?? [];
  const near = didYouMean(name, [
    ...inReach,
    ...keysOf(frames[0]?.context ?? UNKNOWN),
    ...keysOf(scope.names),
  ]);
  const holder = [...scope.names].find(([, value]) => keysOf(value).includes(name))?.[0];
  const header =
    name === 'params'
      ? ' A state declares its parameters in a header: "params:", then a line "---". "tssh render" takes --param.'
      : '';
  const hint = holder ? ` Did you mean "${holder}.${name}"?` : header || near;
  const kind = frames.length === 1 ? 'definite' : 'variable';
  return { message: `there is no variable "${name}".${hint}`, at, kind };
}

function missingChild(
  { parts, from, at }: Path,
  index: number,
  parent: Value,
  scope: Scope,
): MissingVariable {
  return () => {
    const prefix = { name: '', this: 'this.', data: '@' }[from];
    const owner = (prefix + parts.slice(0, index).join('.')).replace(/\.$/, '');
    const part = parts[index] ?? '';
    const hint =
      isMap(parent) || parent instanceof Unknown
        ? didYouMean(part, keysOf(parent))
        : ` "${owner}" is ${kindOf(parent)}.`;
    const fixed =
      parent instanceof Unknown ||
      parent === scope.names.get('host') ||
      (parent === scope.names.get('params') && !scope.step) ||
      parent === scope.names.get('inventory');
    return {
      message: `there is no variable "${owner}.${part}".${hint}`,
      at,
      kind: fixed ? 'definite' : 'variable',
    };
  };
}
