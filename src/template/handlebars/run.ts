import { LIMITS } from '../../input/limits.js';
import { InputError, type Origin } from '../../input/problem.js';
import { isList, Scalar, type Value } from '../../input/value.js';
import type { Finding, Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import { evaluate, fail, probe, spend, type Evaluation } from './expressions.js';
import { LoopMemory } from './loop-memory.js';
import { isTrue, kindOf, ValueError } from './meaning.js';
import { KnownTurn, type Frame, type Turn } from './paths.js';
import type { Block, Output, Statement, Text } from './syntax.js';

/** Takes what a template produces, with its own text apart from the values that it puts in. */
export interface Writer {
  text(text: Text): void;
  value(value: Value, at: Origin): void;
  /** Present if it makes no difference between the two. */
  readonly repeater?: Repeater;
}

export interface Repeater {
  /** Gives the text that `work` wrote. */
  capture(work: () => void): string;
  /** Writes such a text again. False if it would pass a limit. */
  repeat(text: string): boolean;
}

interface Run extends Evaluation {
  readonly writer: Writer;
}

const UNKNOWN_TURN: Turn = { key: UNKNOWN, index: UNKNOWN, first: UNKNOWN, last: UNKNOWN };

/** Returns the mistakes that it could go on from, and throws an InputError at a limit. */
export function runTemplate(statements: readonly Statement[], scope: Scope, writer: Writer): Finding[] {
  const run: Run = { scope, writer, findings: undefined, work: 0 };
  runStatements(
    statements,
    { parent: undefined, context: scope.names, turn: undefined, parameters: undefined },
    run,
  );
  return run.findings ? [...run.findings.values()] : [];
}

export function refuseAt(at: Origin, message: string): never {
  throw new InputError('states', { message, at });
}

function runStatements(statements: readonly Statement[], frame: Frame, run: Run): void {
  run.work += statements.length;
  for (const statement of statements) {
    if (statement.kind === 'text') run.writer.text(statement);
    else if (statement.kind === 'output') runOutput(statement, frame, run);
    else if (statement.name !== 'each') runCondition(statement, frame, run);
    else if (frame.parent || !run.writer.repeater) runEach(statement, frame, run);
    else runOrRepeat(statement, frame, run, run.writer.repeater);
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

const memories = new WeakMap<Block, LoopMemory>();

function runOrRepeat(loop: Block, frame: Frame, run: Run, repeater: Repeater): void {
  let memory = memories.get(loop);
  if (!memory) memories.set(loop, (memory = new LoopMemory(loop)));
  const inputs = run.scope.open ? undefined : memory.inputsIn(run.scope.names);
  const known = inputs && memory.recall(inputs);
  if (known && run.work + known.work <= LIMITS.templateWork && repeater.repeat(known.text)) {
    run.work += known.work;
    return;
  }
  const before = run.work;
  const text = repeater.capture(() => {
    runEach(loop, frame, run);
  });
  if (inputs && !run.findings) memory.keep(inputs, { text, work: run.work - before });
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
  const size = isList(collection) ? collection.length : collection.size;
  let index = 0;
  collection.forEach((item: Value, key: string | number) => {
    spend(run, 1, block.at);
    runStatements(block.body, enter(block, frame, item, new KnownTurn(key, index++, size)), run);
  });
}

function enter({ parameters: names }: Block, parent: Frame, context: Value, turn?: Turn): Frame {
  const itemName = names[0];
  const keyName = names[1];
  if (itemName === undefined) return { parent, context, turn, parameters: parent.parameters };
  const parameters = new Map(parent.parameters).set(itemName, context);
  if (keyName !== undefined && turn) parameters.set(keyName, turn.key);
  return { parent, context, turn, parameters };
}
