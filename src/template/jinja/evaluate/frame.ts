import type { Awaitable, CallContext, PyValue } from '../../../python/index.js';
import type { Block, Template } from './compiler.js';
import type { Output, Site } from './output.js';
import type { Run } from './run.js';

export type Evaluate = (frame: Frame) => Awaitable<PyValue>;
export type Jump = 'break' | 'continue' | undefined;
export type Execute = (frame: Frame) => Awaitable<Jump>;

/** The state of one file while it renders. The templates that it extends share it. */
export class FileState {
  /** The definitions of each block, from the child template to the base template. */
  readonly blocks = new Map<string, Block[]>();
  /** Top-level names that came from an import. Jinja does not export those again. */
  readonly imported = new Set<string>();
  parent?: { readonly template: Template; readonly site: Site };

  /** `given` holds the variables passed in from outside the file. Earlier maps take precedence. */
  constructor(readonly given: readonly ReadonlyMap<string, PyValue>[]) {}
}

/** A variable scope: a file, one iteration of a loop, a macro call, or the body of `with`, `filter` or `set`. */
export class Frame {
  readonly own = new Map<string, PyValue>();

  constructor(
    readonly run: Run,
    readonly fileState: FileState,
    public out: Output,
    readonly outer?: Frame,
  ) {}

  get top(): Frame {
    return this.outer?.top ?? this;
  }

  inner(out = this.out): Frame {
    return new Frame(this.run, this.fileState, out, this);
  }

  assign(name: string, value: PyValue): void {
    this.own.set(name, value);
    if (!this.outer) this.fileState.imported.delete(name);
  }

  lookup(name: string): PyValue | undefined {
    const own = this.own.get(name);
    if (own !== undefined) return own;
    if (this.outer) return this.outer.lookup(name);
    for (const variables of this.fileState.given) {
      const value = variables.get(name);
      if (value !== undefined) return value;
    }
    const global = this.run.options.globals?.get(name);
    return global === undefined ? this.run.shared.globals.get(name) : global;
  }

  /** Copies the visible variables, innermost first, for a file that is imported or included with context. */
  snapshot(): ReadonlyMap<string, PyValue>[] {
    const outer = this.outer?.snapshot() ?? [...this.fileState.given];
    if (this.own.size > 0) outer.unshift(new Map(this.own));
    return outer;
  }
}

export class Caller implements CallContext {
  readonly #frame: Frame;
  readonly file: string;
  readonly line: number;

  constructor(frame: Frame, { file, line }: Site) {
    this.#frame = frame;
    this.file = file.path;
    this.line = line;
  }

  lookup(name: string): PyValue | undefined {
    return this.#frame.lookup(name);
  }

  variables(): Map<string, PyValue> {
    const layers = [this.#frame.run.options.globals ?? [], ...this.#frame.snapshot().reverse()];
    return new Map(layers.flatMap((layer) => [...layer]));
  }
}
