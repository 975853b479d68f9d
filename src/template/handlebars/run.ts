// Runs the statements of a Handlebars template: text, `{{...}}` tags and blocks.
import { LIMITS } from '../../input/limits.js';
import { InputError, type Origin } from '../../input/problem.js';
import { isList, Scalar, type Value } from '../../input/value.js';
import type { Masker } from '../../secrets/index.js';
import type { Finding, Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import { evaluate, fail, evaluateOptional, spend, type Evaluation } from './expressions.js';
import { LoopCache } from './loop-cache.js';
import { isTrue, kindOf, ValueError } from './values.js';
import { KnownIteration, type Frame, type Iteration } from './paths.js';
import { Reads } from './reads.js';
import type { Block, Output, Path, Statement, Text } from './syntax.js';

/** Receives a template's output. Literal text and `{{...}}` values arrive through separate methods. */
export interface Writer {
  text(text: Text): void;
  value(value: Value, at: Origin): void;
  /** Present if the output is plain text, so that a loop's cached text can be written in place of running it. */
  readonly repeater?: Repeater;
}

export interface Repeater {
  /** Runs `work` and returns the text that it wrote. */
  capture(work: () => void): string;
  /** Writes captured text again. Returns false, and writes nothing, if that would exceed the output limit. */
  repeat(text: string): boolean;
}

interface RunState extends Evaluation {
  readonly writer: Writer;
}

const UNKNOWN_ITERATION: Iteration = { key: UNKNOWN, index: UNKNOWN, first: UNKNOWN, last: UNKNOWN };

/** Runs a template into `writer` and returns the errors found. Throws an InputError if a limit is exceeded. */
export function runTemplate(
  statements: readonly Statement[],
  scope: Scope,
  writer: Writer,
  secrets?: Masker,
): Finding[] {
  const run: RunState = { scope, writer, secrets, findings: undefined, work: 0, reads: new Reads(scope) };
  runStatements(
    statements,
    { parent: undefined, context: scope.names, iteration: undefined, parameters: undefined },
    run,
  );
  run.reads.requireGathered();
  return run.findings ? [...run.findings.values()] : [];
}

export function refuseAt(at: Origin, message: string): never {
  throw new InputError('states', { message, at });
}

function runStatements(statements: readonly Statement[], frame: Frame, run: RunState): void {
  run.work += statements.length;
  for (const statement of statements) {
    if (statement.kind === 'text') run.writer.text(statement);
    else if (statement.kind === 'output') runOutput(statement, frame, run);
    else if (statement.name !== 'each') runCondition(statement, frame, run);
    else if (frame.parent || !run.writer.repeater) runEach(statement, frame, run);
    else runEachCached(statement, frame, run, run.writer.repeater);
  }
}

function runOutput(output: Output, frame: Frame, run: RunState): void {
  const { expression, at } = output;
  try {
    run.writer.value(evaluate(expression, frame, run), at);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    fail(run, output, () => ({ message: error.message, at }));
  }
}

function runCondition(block: Block, frame: Frame, run: RunState): void {
  const opensValue = block.name === 'with';
  const value = evaluateOptional(block.subject, frame, run, !opensValue);
  if (run.reads.mayDependOnMissingFacts(value) || isLeftForLater(block, value, frame, run)) return;
  let holds = isTrue(value);
  if (value instanceof Unknown) holds = value.keys !== undefined || run.reads.decide(block);
  // As in Handlebars, `#with` runs its body for 0, although 0 is false.
  else if (opensValue && value instanceof Scalar && value.value === 0) holds = true;

  if (holds === (block.name === 'unless')) runStatements(block.otherwise, frame, run);
  else runStatements(block.body, opensValue && value ? enter(block, frame, value) : frame, run);
}

/**
 * Handles a block that depends on a step's output. A source template is rendered again at its step's turn, so both
 * branches run now only to find the outputs that they use. A state file's blocks decide which steps there are, and
 * cannot wait.
 */
function isLeftForLater(block: Block, subject: Value | undefined, frame: Frame, run: RunState): boolean {
  const { deferred, facts, outputs } = run.scope.templateContext;
  if (deferred.byToken.size === 0 || outputs || !(subject instanceof Scalar)) return false;
  const isText = run.writer.repeater !== undefined;
  // With facts, what is still unknown has come from an output, through a loop or `context`.
  if (deferred.within(subject).length === 0 && !(isText && facts && subject instanceof Unknown)) return false;
  run.usesOutputs = true;
  if (isText) {
    const opens = block.name === 'each' || block.name === 'with';
    runStatements(
      block.body,
      opens ? enter(block, frame, UNKNOWN, block.name === 'each' ? UNKNOWN_ITERATION : undefined) : frame,
      run,
    );
    runStatements(block.otherwise, frame, run);
  } else {
    const message = `#${block.name} in a state file cannot use an output, which is known only while the plan runs. Move it to a source template, or use "onlyif".`;
    fail(run, block, () => ({ message, at: block.at, kind: 'definite' }));
  }
  return true;
}

const loopCaches = new WeakMap<Block, LoopCache>();

function runEachCached(loop: Block, frame: Frame, run: RunState, repeater: Repeater): void {
  let cache = loopCaches.get(loop);
  if (!cache) loopCaches.set(loop, (cache = new LoopCache(loop)));
  const { scope, reads } = run;
  const known = scope.templateContext.outputs ? undefined : cache.get(scope);
  if (known && run.work + known.work <= LIMITS.templateWork && repeater.repeat(known.text)) {
    run.work += known.work;
    if (known.readsFacts && !scope.templateContext.fleetFacts) scope.assumptions.noteUnknown();
    // Reading these hosts again repeats their warnings.
    for (const host of known.warnedOf) reads.factsOf(host, loop.at);
    return;
  }
  const [before, { decisions, factReads }, topLevel] = [run.work, reads, new Set<Path>()];
  const warningsBefore = reads.warnedOf.length;
  reads.topLevel = topLevel;
  const text = repeater.capture(() => {
    runEach(loop, frame, run);
  });
  reads.topLevel = undefined;
  if (run.usesOutputs || scope.templateContext.outputs) return;
  if (run.findings || reads.lacksFacts || reads.decisions > decisions) return;
  cache.set(scope, topLevel, {
    text,
    work: run.work - before,
    readsFacts: reads.factReads > factReads,
    warnedOf: new Set(reads.warnedOf.slice(warningsBefore)),
  });
}

function runEach(block: Block, frame: Frame, run: RunState): void {
  const collection = evaluate(block.subject, frame, run);
  if (run.reads.mayDependOnMissingFacts(collection) || isLeftForLater(block, collection, frame, run)) return;
  if (collection instanceof Unknown && run.reads.decide(block)) {
    runStatements(block.body, enter(block, frame, UNKNOWN, UNKNOWN_ITERATION), run);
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
    runStatements(block.body, enter(block, frame, item, new KnownIteration(key, index++, size)), run);
  });
}

function enter({ parameters: names }: Block, parent: Frame, context: Value, iteration?: Iteration): Frame {
  const itemName = names[0];
  const keyName = names[1];
  if (itemName === undefined) return { parent, context, iteration, parameters: parent.parameters };
  const parameters = new Map(parent.parameters).set(itemName, context);
  if (keyName !== undefined && iteration) parameters.set(keyName, iteration.key);
  return { parent, context, iteration, parameters };
}
