import { formatCount, LIMITS } from '../../../input/limits.js';
import { after, PyDict, PyError, type Awaitable, type PyValue } from '../../../python/index.js';
import type { Masker } from '../../../secrets/index.js';
import type { TemplateFile } from '../../renderer.js';
import type { StackEntry } from '../error.js';
import type { RenderOptions, TemplateLoader } from '../options.js';
import type { Template } from './compiler.js';
import { followSecrets } from './follow-secrets.js';
import type { Module } from './imports.js';
import type { Output, Site } from './output.js';

/** What all renderings of one Environment share. */
export interface SharedEnvironment {
  readonly globals: ReadonlyMap<string, PyValue>;
  readonly loadTemplate: TemplateLoader;
  readonly secrets?: Masker;
  compile(file: TemplateFile): Template;
}

/**
 * The state of one rendering. Evaluation is sequential and keeps `site` and `callStack` up to date, so after an
 * exception they say where it happened. No closure needs to catch errors to add a position.
 */
export class Run {
  site: Site;
  readonly callStack: { readonly how: StackEntry['how']; readonly site: Site }[] = [];
  /** Caches imports without context. As in Jinja, each is evaluated once, and its importers share its values. */
  readonly modules = new Map<TemplateFile, Module>();
  /** The output of the last macro or block call, so that printing it keeps the origins of its lines. */
  captured?: Output;
  /** The output that a filter such as `load_yaml` is parsing, so that a parse error can name the template's line. */
  filterInput?: Output;
  work = 0;

  constructor(
    readonly shared: SharedEnvironment,
    readonly options: RenderOptions,
    file: TemplateFile,
  ) {
    this.site = { file, line: 1 };
  }

  spend(work: number): void {
    this.work += work;
    if (this.work <= LIMITS.templateWork) return;
    throw new PyError(`This template takes more than ${formatCount(LIMITS.templateWork)} steps, the limit.`);
  }

  /** Counts a long text, list or dict against the work limit, in proportion to its size. */
  spendOn(value: PyValue): PyValue {
    if (typeof value === 'string') this.spend(value.length >> 8);
    else if (Array.isArray(value)) this.spend(value.length >> 3);
    else if (value instanceof PyDict) this.spend(value.size >> 3);
    return value;
  }

  /** Passes on a `result` that was computed from `inputs`. If a secret is among those, the result becomes one. */
  derive(inputs: readonly PyValue[], result: Awaitable<PyValue>): Awaitable<PyValue> {
    return followSecrets(this.shared.secrets, inputs, result);
  }

  /** Runs a macro, block or file, with the current site pushed on `callStack`. */
  descend<T>(how: StackEntry['how'], body: () => Awaitable<T>): Awaitable<T> {
    if (this.callStack.length >= LIMITS.nesting) {
      throw new PyError(`Macros and files call one another more than ${LIMITS.nesting} deep, the limit.`);
    }
    const { site } = this;
    this.callStack.push({ how, site });
    return after(body(), (result) => {
      this.callStack.pop();
      this.site = site;
      return result;
    });
  }
}
