import { InputError, type Origin } from '../../source/problem.js';
import { isList, Scalar, type Value } from '../../source/value.js';
import type { Finding, Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import { evaluate, fail, probe, spend, type Evaluation } from './expressions.js';
import { isTrue, kindOf, ValueError } from './meaning.js';
import type { Frame, Turn } from './paths.js';
import type { Block, Output, Statement, Text } from './syntax.js';

/** Takes what a template produces, with its own text apart from the values that it puts in. */
export interface Writer {
  text(text: Text): void;
  value(value: Value, at: Origin): void;
}

interface Run extends Evaluation {
  readonly writer: Writer;
}

const UNKNOWN_TURN: Turn = { key: UNKNOWN, index: UNKNOWN, first: UNKNOWN, last: UNKNOWN };

/** Returns the mistakes that it could go on from, and throws an InputError at a limit. */
export function runTemplate(statements: readonly Statement[], scope: Scope, writer: Writer): Finding[] {
  const run: Run = { scope, writer, findings: new Map(), work: 0 };
  runStatements(statements, { context: scope.names }, run);
  return [...run.findings.values()];
}

export function refuseAt(at: Origin, message: string): never {
  throw new InputError('states', { message, at });
}

function runStatements(statements: readonly Statement[], frame: Frame, run: Run): void {
  run.work += statements.length;
  for (const statement of statements) {
    if (statement.kind === 'text') run.writer.text(statement);
    else if (statement.kind === 'output') runOutput(statement, frame, run);
    else if (statement.name === 'each') runEach(statement, frame, run);
    else runCondition(statement, frame, run);
  }
}

function runOutput(output: Output, frame: Frame, run: Run): void {
  const { expression, at } = output;
  try {
    run.writer.value(evaluate(expression, frame, run), at);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    fail(run, output, () => ({ message: error.message, at }));
  }
}

function runCondition(block: Block, frame: Frame, run: Run): void {
  const opensValue = block.name === 'with';
  const value = probe(block.subject, frame, run, !opensValue);
  let holds = isTrue(value);
  if (value instanceof Unknown) holds = value.keys !== undefined || run.scope.assumptions.decide(block);
  // As in Handlebars, 0 is something to open though it is false.
  else if (opensValue && value instanceof Scalar && value.value === 0) holds = true;

  if (holds === (block.name === 'unless')) runStatements(block.otherwise, frame, run);
  else runStatements(block.body, opensValue && value ? enter(block, frame, value) : frame, run);
}

function runEach(block: Block, frame: Frame, run: Run): void {
  const collection = evaluate(block.subject, frame, run);
  if (collection instanceof Unknown && run.scope.assumptions.decide(block)) {
    runStatements(block.body, enter(block, frame, UNKNOWN, UNKNOWN_TURN), run);
    return;
  }
  if (collection instanceof Unknown || !isTrue(collection)) {
    runStatements(block.otherwise, frame, run);
    return;
  }
  if (collection instanceof Scalar) {
    const message = `#each needs a list or a map, and this value is ${kindOf(collection)}.`;
    fail(run, block, () => ({ message, at: block.at }));
    return;
  }
  const last = (isList(collection) ? collection.length : collection.size) - 1;
  let index = 0;
  for (const [key, item] of collection.entries()) {
    spend(run, 1, block.at);
    const turn = {
      key: Scalar.of(key),
      index: Scalar.of(index),
      first: Scalar.of(index === 0),
      last: Scalar.of(index === last),
    };
    runStatements(block.body, enter(block, frame, item, turn), run);
    index++;
  }
}

function enter(
  { parameters: [itemName, keyName] }: Block,
  parent: Frame,
  context: Value,
  turn?: Turn,
): Frame {
  if (itemName === undefined) return { parent, context, turn, parameters: parent.parameters };
  const parameters = new Map(parent.parameters).set(itemName, context);
  if (keyName !== undefined && turn) parameters.set(keyName, turn.key);
  return { parent, context, turn, parameters };
}
