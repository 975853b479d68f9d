import type { Problem } from '../../input/problem.js';
import type { CompileContext } from '../model/context.js';

/** What was worked out from shared parts of a file, and from nothing else. It lasts as long as they do. */
export class Memo<Key extends object, Result> {
  readonly #known = new WeakMap<Key, { readonly result: Result; readonly warnings: readonly Problem[] }>();

  /** Work that finds a mistake, or may have met something unknown, is done anew for each host. */
  of(key: Key, context: CompileContext, work: () => Result): Result {
    const known = this.#known.get(key);
    if (known) {
      for (const warning of known.warnings) context.warnings.push(warning);
      return known.result;
    }
    const [findingsBefore, warningsBefore] = [context.findings.length, context.warnings.length];
    const result = work();
    if (context.findings.length === findingsBefore && !context.incomplete)
      this.#known.set(key, { result, warnings: context.warnings.slice(warningsBefore) });
    return result;
  }
}
