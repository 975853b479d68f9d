import type { Awaitable, CallContext, PyValue } from '../../../python/index.js';
import type { Block, Template } from './compiler.js';
import type { Output, Site } from './output.js';
import type { Run } from './run.js';

export type Evaluate = (frame: Frame) => Awaitable<PyValue>;
export type Jump = 'break' | 'continue' | undefined;
export type Execute = (frame: Frame) => Awaitable<Jump>;

/** A file as it is being rendered, together with those that it extends. */
export class FileState {
  /** Each block's versions, from the child's to the oldest parent's. */
  readonly blocks = new Map<string, Block[]>();
  /** Top-level names that came from an import, and so are not exported. */
  readonly imported = new Set<string>();
  parent?: { readonly template: Template; readonly site: Site };

  /** `given` holds the variables from outside, the nearest first. */
  constructor(readonly given: readonly ReadonlyMap<string, PyValue>[]) {}
}

/** A scope: a file, one turn of a loop, a macro's call, or the body of `with`, `filter` or `set`. */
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

  /** The variables as they are now, for a file that is imported or included with context. */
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
