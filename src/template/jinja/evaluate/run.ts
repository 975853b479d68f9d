import { formatCount, LIMITS } from '../../../input/limits.js';
import { after, PyDict, PyError, type Awaitable, type PyValue } from '../../../python/index.js';
import type { TemplateFile } from '../../renderer.js';
import type { StackEntry } from '../error.js';
import type { RenderOptions, TemplateLoader } from '../options.js';
import type { Template } from './compiler.js';
import type { Module } from './imports.js';
import type { Output, Site } from './output.js';

/** What all the renderings of an environment share. */
export interface SharedEnvironment {
  readonly globals: ReadonlyMap<string, PyValue>;
  readonly loadTemplate: TemplateLoader;
  compile(file: TemplateFile): Template;
}

/**
 * One rendering. It does one thing at a time, so when that fails, `site` and `chain` still say where it was:
 * no node needs to catch anything.
 */
export class Run {
  site: Site;
  readonly callStack: { readonly how: StackEntry['how']; readonly site: Site }[] = [];
  /** Imports without context are evaluated once, and share their lists and dicts. */
  readonly modules = new Map<TemplateFile, Module>();
  /** The output of the macro that returned last. */
  captured?: Output;
  /** The output that a filter is reading as YAML or JSON. */
  filterInput?: Output;
  private work = 0;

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

  /** Going through a long text or list, or making one, counts as many steps. */
  spendOn(value: PyValue): PyValue {
    if (typeof value === 'string') this.spend(value.length >> 8);
    else if (Array.isArray(value)) this.spend(value.length >> 3);
    else if (value instanceof PyDict) this.spend(value.size >> 3);
    return value;
  }

  /** Runs a macro, block or file on behalf of the present line. */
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
