import type { Problem } from '../../input/problem.js';
import { isShared } from '../../input/shared-nodes.js';
import type { CompileContext } from './context.js';

/**
 * Caches the work that is done on a shared node (see input/shared-nodes.ts), so that it is done once for all hosts.
 * An entry lives as long as its key, and so as long as a renderer keeps the node.
 */
export class Memo<Key extends object, Result> {
  readonly #entries = new WeakMap<Key, Map<unknown, { result: Result; warnings: readonly Problem[] }>>();

  /** `isReusable` can keep a result out of the cache. */
  constructor(private readonly isReusable: (result: Result, key: Key) => boolean = () => true) {}

  /**
   * Returns the result of `work`, which may depend only on `key` and `variant`. A cached result brings its warnings
   * with it. Work that reports a finding or sets `incomplete` is not cached, because each host must see that.
   */
  of(key: Key, variant: unknown, context: CompileContext, work: () => Result): Result {
    const cached = this.#entries.get(key)?.get(variant);
    if (cached) {
      for (const warning of cached.warnings) context.warnings.push(warning);
      return cached.result;
    }
    if (!isShared(key)) return work();
    const { findings, warnings, incomplete } = context;
    const [findingsBefore, warningsBefore] = [findings.length, warnings.length];
    context.incomplete = false;
    const result = work();
    const isClean = findings.length === findingsBefore && !(context.incomplete as boolean);
    context.incomplete ||= incomplete;
    if (isClean && this.isReusable(result, key)) {
      const entry = { result, warnings: warnings.slice(warningsBefore) };
      this.#entries.set(key, new Map(this.#entries.get(key)).set(variant, entry));
    }
    return result;
  }
}
