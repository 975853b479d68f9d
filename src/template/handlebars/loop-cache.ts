// Caches the output of a top-level `#each` in a text template. A loop over the inventory usually gives every host
// the same text, and running it for each host would take time quadratic in the number of hosts. The loop runs
// again only if a variable that it may read has another value.
import type { Value, ValueMap } from '../../input/value.js';
import type { FleetFacts } from '../../inventory/fleet-facts.js';
import { hostNameOf } from '../host-values.js';
import type { Scope } from '../renderer.js';
import { Unknown } from '../unknown.js';
import { HELPERS } from './functions.js';
import { areInterchangeable, childOf } from './values.js';
import type { Block, Expression, Path, Statement } from './syntax.js';

/** A variable's path from the top-level names, such as `['inventory', 'hosts']`. */
type VariablePath = readonly string[];
/** The variables that a loop may read, by the expression that reads each. */
type VariablePaths = Map<Path, VariablePath>;

interface LoopOutput {
  readonly text: string;
  readonly work: number;
  /** The loop read the facts of inventory hosts. */
  readonly readsFacts: boolean;
  readonly warnedOf: ReadonlySet<string>;
}

interface LoopRun {
  readonly inputs: readonly (readonly [VariablePath, Value | undefined])[];
  readonly fleetFacts: FleetFacts | undefined;
  readonly output: LoopOutput;
}

/** Remembers the last inputs and output of one `#each` that is not inside another `#each` or a `#with`. */
export class LoopCache {
  /** Undefined if the loop's variables cannot be listed, so that it cannot be cached. */
  private readonly paths: VariablePaths | undefined;
  private last?: LoopRun;

  constructor(loop: Block) {
    const paths: VariablePaths = new Map();
    this.paths = collectPaths([loop], 0, paths) ? paths : undefined;
  }

  get({ open, names, templateContext }: Scope): LoopOutput | undefined {
    const { last } = this;
    if (!last || open || (last.output.readsFacts && last.fleetFacts !== templateContext.fleetFacts))
      return undefined;
    const isSame = last.inputs.every(([path, value]) => areInterchangeable(value, valueAt(names, path)));
    return isSame ? last.output : undefined;
  }

  /** `topLevel` has the bare names that were looked up at the top level. Any other was the item's, and is no input. */
  set({ open, names, templateContext }: Scope, topLevel: ReadonlySet<Path>, output: LoopOutput): void {
    if (!this.paths || open) return;
    const inputs = [...this.paths]
      .filter(([expression]) => expression.from !== 'name' || topLevel.has(expression))
      .map(([, path]) => [path, valueAt(names, path)] as const);
    if (inputs.some(([, value]) => value instanceof Unknown)) return;
    this.last = { inputs, fleetFacts: templateContext.fleetFacts, output };
  }
}

/** A path into a host's facts gives that host, since a run has one set of facts for it. */
function valueAt(names: ValueMap, path: VariablePath): Value | undefined {
  let value: Value | undefined = names;
  for (const part of path) {
    if (!value || value instanceof Unknown || (part === 'facts' && hostNameOf(value) !== undefined)) break;
    value = childOf(value, part);
  }
  return value;
}

/**
 * Adds to `paths` the variables that the statements may read. `level` is the number of enclosing `#each` and
 * `#with` blocks. Returns false if the variables cannot be listed, as with a bare `@root`.
 */
function collectPaths(statements: readonly Statement[], level: number, paths: VariablePaths): boolean {
  return statements.every((statement) => {
    if (statement.kind === 'text') return true;
    if (statement.kind === 'output') return collectExpressionPaths(statement.expression, level, paths);
    const { name, subject, body, otherwise } = statement;
    const inner = name === 'each' || name === 'with' ? level + 1 : level;
    return (
      collectExpressionPaths(subject, level, paths) &&
      collectPaths(body, inner, paths) &&
      collectPaths(otherwise, level, paths)
    );
  });
}

function collectExpressionPaths(expression: Expression, level: number, paths: VariablePaths): boolean {
  if (expression.kind === 'literal') return true;
  if (expression.kind === 'call') {
    // A plugin's helper may return something else on each call, so its result cannot be cached.
    const isBuiltIn = HELPERS.get(expression.name) === expression.helper;
    return isBuiltIn && expression.args.every((argument) => collectExpressionPaths(argument, level, paths));
  }
  const { from, depth, parts } = expression;
  if (from === 'data' ? parts[0] !== 'root' : from === 'this' && depth < level) return true;
  // A bare name falls back to the top level if the loop's item lacks it, so it may be an input at any depth.
  const path = from === 'data' ? parts.slice(1) : parts;
  paths.set(expression, path);
  return path.length > 0;
}
