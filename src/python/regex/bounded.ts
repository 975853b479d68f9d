import { createHash } from 'node:crypto';
import { createContext, Script, type Context } from 'node:vm';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { findMatches, type Match } from './matches.js';
import { PatternError } from './reader.js';
import type { Pattern } from './translate.js';

/** How long a search may block the main thread. A slower one is started again in a worker thread. */
const MAIN_THREAD_TIMEOUT_MS = 30;
const WORKER_TIMEOUT_MS = 5000;
/** The shorter timeout for a pattern that has timed out before, so that not every host waits five seconds. */
const REPEAT_TIMEOUT_MS = 300;
const BLOCKING_TIMEOUT_MS = 2000;
const ENDLESS = 'it backtracks without end. Look for a repeat inside a repeat, such as (a+)+';

// The worker's code is a string and not a file, so a run continues if tssh is removed or upgraded meanwhile.
const THREAD = `
const { parentPort, workerData: { pattern, texts, most } } = require('node:worker_threads');
const find = ${findMatches.toString()};
parentPort.postMessage(texts.map((text) => find(pattern, text, most)));`;

const threads = pLimit(2);
const timedOutPatterns = new Set<string>();
/**
 * Searches that are running in a worker or have failed there, keyed by a hash of pattern and texts. The same
 * search comes often, because a step is checked more than once and hosts have equal files.
 */
const workerSearches = new Map<string, Promise<Match[][]>>();
let timedContext: { context: Context; script: Script } | undefined;

/** Runs `findMatches` on each text, with a timeout. Rejects with a PatternError if the search takes seconds. */
export async function findMatchesBounded(
  { regex, groups }: Pattern,
  texts: readonly string[],
  most = Infinity,
): Promise<Match[][]> {
  const pattern = { regex, groups };
  try {
    return withTimeout(() => texts.map((text) => findMatches(pattern, text, most)), MAIN_THREAD_TIMEOUT_MS);
  } catch {
    const key = createHash('sha256')
      .update(`${String(regex)} ${most} ${texts.join('\0')}`)
      .digest('hex');
    const search =
      workerSearches.get(key) ?? threads(() => inThread({ pattern, texts, most }, String(regex)));
    workerSearches.set(key, search);
    const found = await search;
    workerSearches.delete(key);
    return found;
  }
}

/** `text.search(regex)` for a caller that cannot wait. Throws a PatternError if the search takes too long. */
export const searchBounded = (regex: RegExp, text: string): number =>
  blocking(regex, () => text.search(regex));

/** `findMatches` for a caller that cannot wait. Throws a PatternError if the search takes too long. */
export const findMatchesNow = (pattern: Pattern, text: string): Match[] =>
  blocking(pattern.regex, () => findMatches(pattern, text, Infinity));

function blocking<Result>(regex: RegExp, search: () => Result): Result {
  try {
    const timeoutMs = timedOutPatterns.has(String(regex)) ? MAIN_THREAD_TIMEOUT_MS : BLOCKING_TIMEOUT_MS;
    return withTimeout(search, timeoutMs);
  } catch {
    timedOutPatterns.add(String(regex));
    throw new PatternError(ENDLESS);
  }
}

function withTimeout<Result>(search: () => Result, timeout: number): Result {
  const { context, script } = (timedContext ??= { context: createContext(), script: new Script('search()') });
  context.search = search;
  try {
    return script.runInContext(context, { timeout }) as Result;
  } finally {
    context.search = undefined;
  }
}

function inThread(workerData: unknown, name: string): Promise<Match[][]> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(THREAD, { eval: true, workerData, execArgv: [] });
    let timer: NodeJS.Timeout | undefined;
    const giveUp = (): void => {
      timedOutPatterns.add(name);
      reject(new PatternError(ENDLESS));
      void worker.terminate();
    };
    worker.once(
      'online',
      () => (timer = setTimeout(giveUp, timedOutPatterns.has(name) ? REPEAT_TIMEOUT_MS : WORKER_TIMEOUT_MS)),
    );
    worker.once('message', resolve);
    worker.once('error', (error) => reject(new PatternError(error.message)));
    worker.once('exit', () => clearTimeout(timer));
  });
}
