// A loop over the inventory gives every host the same text. It runs again only if a value that it may read differs.
import type { Value, ValueMap } from '../../input/value.js';
import { Unknown } from '../unknown.js';
import { HELPERS } from './functions.js';
import { areInterchangeable, childOf } from './meaning.js';
import type { Block, Expression, Statement } from './syntax.js';

/** From the top-level names. */
type VariablePath = readonly string[];
export type LoopInputs = readonly (Value | undefined)[];

export interface LoopOutput {
  readonly text: string;
  readonly work: number;
}

/** The last outcome of a loop that stands in no other loop and no `#with`. */
export class LoopCache {
  private readonly paths: readonly VariablePath[] | undefined;
  private last?: { readonly inputs: LoopInputs; readonly output: LoopOutput };

  constructor(loop: Block) {
    const paths: VariablePath[] = [];
    this.paths = collectPaths([loop], 0, paths) ? paths : undefined;
  }

  /** All that the loop may read. Nothing where that is not known. */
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

/** `level` counts the blocks around that have a value of their own. False if they may read anything at all. */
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
    // A user's helper may answer differently each time.
    const isBuiltIn = HELPERS.get(expression.name) === expression.helper;
    return isBuiltIn && expression.args.every((argument) => collectExpressionPaths(argument, level, paths));
  }
  const { from, depth, parts } = expression;
  if (from === 'data' ? parts[0] !== 'root' : from === 'this' && depth < level) return true;
  // A bare name counts wherever it stands: an item may lack it.
  const path = from === 'data' ? parts.slice(1) : parts;
  paths.push(path);
  return path.length > 0;
}
