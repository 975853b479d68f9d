// Caches the output of a top-level `#each` in a text template. A loop over the inventory usually gives every host
// the same text, and running it for each host would take time quadratic in the number of hosts. The loop runs
// again only if a variable that it may read has another value.
import type { Value, ValueMap } from '../../input/value.js';
import { Unknown } from '../unknown.js';
import { HELPERS } from './functions.js';
import { areInterchangeable, childOf } from './values.js';
import type { Block, Expression, Statement } from './syntax.js';

/** A variable's path from the top-level names, such as `['inventory', 'hosts']`. */
type VariablePath = readonly string[];
type LoopInputs = readonly (Value | undefined)[];

interface LoopOutput {
  readonly text: string;
  readonly work: number;
}

/** Remembers the last inputs and output of one `#each` that is not inside another `#each` or a `#with`. */
export class LoopCache {
  private readonly paths: readonly VariablePath[] | undefined;
  private last?: { readonly inputs: LoopInputs; readonly output: LoopOutput };

  constructor(loop: Block) {
    const paths: VariablePath[] = [];
    this.paths = collectPaths([loop], 0, paths) ? paths : undefined;
  }

  /**
   * Returns the value of every variable that the loop may read. Returns undefined if the loop cannot be cached:
   * its variables cannot be listed, or one of them is unknown.
   */
  inputsIn(names: ValueMap): LoopInputs | undefined {
    if (!this.paths) return undefined;
    const inputs: (Value | undefined)[] = [];
    for (const path of this.paths) {
      let value: Value | undefined = names;
      for (const part of path) {
        value &&= childOf(value, part);
        if (value instanceof Unknown) return undefined;
      }
      inputs.push(value);
    }
    return inputs;
  }

  get(inputs: LoopInputs): LoopOutput | undefined {
    const { last } = this;
    return last?.inputs.every((value, index) => areInterchangeable(value, inputs[index]))
      ? last.output
      : undefined;
  }

  set(inputs: LoopInputs, output: LoopOutput): void {
    this.last = { inputs, output };
  }
}

/**
 * Adds to `paths` the variables that the statements may read. `level` is the number of enclosing `#each` and
 * `#with` blocks. Returns false if the variables cannot be listed, as with a bare `@root`.
 */
function collectPaths(statements: readonly Statement[], level: number, paths: VariablePath[]): boolean {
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

function collectExpressionPaths(expression: Expression, level: number, paths: VariablePath[]): boolean {
  if (expression.kind === 'literal') return true;
  if (expression.kind === 'call') {
    // A plugin's helper may return something else on each call, so its result cannot be cached.
    const isBuiltIn = HELPERS.get(expression.name) === expression.helper;
    return isBuiltIn && expression.args.every((argument) => collectExpressionPaths(argument, level, paths));
  }
  const { from, depth, parts } = expression;
  if (from === 'data' ? parts[0] !== 'root' : from === 'this' && depth < level) return true;
  // A bare name falls back to the top level if the loop's item lacks it, so it is an input at any depth.
  const path = from === 'data' ? parts.slice(1) : parts;
  paths.push(path);
  return path.length > 0;
}
