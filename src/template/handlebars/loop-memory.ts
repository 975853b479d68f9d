// A loop over the inventory gives every host the same text. It runs again only if a value that it may read differs.
import type { Value, ValueMap } from '../../input/value.js';
import { Unknown } from '../unknown.js';
import { HELPERS } from './functions.js';
import { areInterchangeable, childOf } from './meaning.js';
import type { Block, Expression, Statement } from './syntax.js';

/** From the top-level names. */
type Route = readonly string[];
export type Inputs = readonly (Value | undefined)[];

export interface Outcome {
  readonly text: string;
  readonly work: number;
}

/** The last outcome of a loop that stands in no other loop and no `#with`. */
export class LoopMemory {
  private readonly routes: readonly Route[] | undefined;
  private last?: { readonly inputs: Inputs; readonly outcome: Outcome };

  constructor(loop: Block) {
    const routes: Route[] = [];
    this.routes = addRoutes([loop], 0, routes) ? routes : undefined;
  }

  /** All that the loop may read. Nothing where that is not known. */
  inputsIn(names: ValueMap): Inputs | undefined {
    if (!this.routes) return undefined;
    const inputs: (Value | undefined)[] = [];
    for (const route of this.routes) {
      let value: Value | undefined = names;
      for (const part of route) {
        value &&= childOf(value, part);
        if (value instanceof Unknown) return undefined;
      }
      inputs.push(value);
    }
    return inputs;
  }

  recall(inputs: Inputs): Outcome | undefined {
    const { last } = this;
    return last?.inputs.every((value, index) => areInterchangeable(value, inputs[index]))
      ? last.outcome
      : undefined;
  }

  keep(inputs: Inputs, outcome: Outcome): void {
    this.last = { inputs, outcome };
  }
}

/** `level` counts the blocks around that have a value of their own. False if they may read anything at all. */
function addRoutes(statements: readonly Statement[], level: number, routes: Route[]): boolean {
  return statements.every((statement) => {
    if (statement.kind === 'text') return true;
    if (statement.kind === 'output') return addRoutesOf(statement.expression, level, routes);
    const { name, subject, body, otherwise } = statement;
    const inner = name === 'each' || name === 'with' ? level + 1 : level;
    return (
      addRoutesOf(subject, level, routes) &&
      addRoutes(body, inner, routes) &&
      addRoutes(otherwise, level, routes)
    );
  });
}

function addRoutesOf(expression: Expression, level: number, routes: Route[]): boolean {
  if (expression.kind === 'literal') return true;
  if (expression.kind === 'call') {
    // A user's helper may answer differently each time.
    const isOurs = HELPERS.get(expression.name) === expression.helper;
    return isOurs && expression.args.every((argument) => addRoutesOf(argument, level, routes));
  }
  const { from, depth, parts } = expression;
  if (from === 'data' ? parts[0] !== 'root' : from === 'this' && depth < level) return true;
  // A bare name counts wherever it stands: an item may lack it.
  const route = from === 'data' ? parts.slice(1) : parts;
  routes.push(route);
  return route.length > 0;
}
