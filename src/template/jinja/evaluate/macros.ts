import { didYouMean } from '../../../input/did-you-mean.js';
import {
  after,
  mapSequentially,
  PyDict,
  PyError,
  PyObject,
  PyTuple,
  Undefined,
  type Awaitable,
  type Keywords,
  type PyValue,
} from '../../../python/index.js';
import type { MacroDefinition } from '../syntax/tree.js';
import type { Compiler } from './compiler.js';
import { compileValue } from './expressions.js';
import type { Evaluate, Execute, Frame } from './frame.js';
import { Output } from './output.js';
import { compileBody } from './statements.js';

interface CompiledMacro {
  readonly name: string;
  readonly names: readonly string[];
  readonly fallbacks: readonly (Evaluate | undefined)[];
  readonly takes: Readonly<Record<'varargs' | 'kwargs' | 'caller', boolean>>;
  readonly body: Execute;
}

const NO_CALLER = new Undefined('There is no "caller": this macro was not used in a {% call %} block.');

export function compileMacro(
  { name, parameters, body, reads }: MacroDefinition,
  compiler: Compiler,
): (frame: Frame) => PyValue {
  const names = parameters.map((parameter) => parameter.name);
  const takes = (special: string): boolean => reads.has(special) && !names.includes(special);
  const code: CompiledMacro = {
    name,
    names,
    fallbacks: parameters.map(({ fallback }) => fallback && compileValue(fallback, compiler)),
    takes: { varargs: takes('varargs'), kwargs: takes('kwargs'), caller: takes('caller') },
    body: compileBody(body, compiler),
  };
  return (frame) => new Macro(code, frame);
}

/** Runs `body` in a new scope inside `outer`, and returns its output. */
export function capture(outer: Frame, body: (frame: Frame) => Awaitable<unknown>): Awaitable<string> {
  const out = new Output();
  return after(
    outer.run.descend('called', () => body(outer.inner(out))),
    () => (outer.run.captured = out).text,
  );
}

class Macro extends PyObject {
  readonly typeName = 'macro';

  constructor(
    private readonly code: CompiledMacro,
    private readonly definingFrame: Frame,
  ) {
    super();
  }

  override repr(): string {
    return `<Macro '${this.code.name}'>`;
  }

  override getAttribute(name: string): PyValue | undefined {
    const { code } = this;
    if (name === 'name') return code.name;
    if (name === 'arguments') return new PyTuple(code.names);
    if (name === 'catch_kwargs') return code.takes.kwargs;
    if (name === 'catch_varargs') return code.takes.varargs;
    return name === 'caller' ? code.takes.caller : undefined;
  }

  override call(args: readonly PyValue[], keywords: Keywords): Awaitable<PyValue> {
    const { code } = this;
    const extra = this.checkArguments(args, keywords);
    return capture(this.definingFrame, (frame) => {
      const { own } = frame;
      const missing: [string, Evaluate][] = [];
      code.names.forEach((name, index) => {
        const value = index < args.length ? args[index] : keywords.get(name);
        const fallback = code.fallbacks[index];
        if (value === undefined && fallback) missing.push([name, fallback]);
        own.set(
          name,
          value === undefined ? new Undefined(`${code.name} was not given the argument "${name}".`) : value,
        );
      });
      if (code.takes.varargs) own.set('varargs', new PyTuple(args.slice(code.names.length)));
      if (code.takes.kwargs) own.set('kwargs', new PyDict(extra));
      if (code.takes.caller) own.set('caller', keywords.get('caller') ?? NO_CALLER);
      const filled = mapSequentially(missing, ([name, fallback]) =>
        after(fallback(frame), (value) => own.set(name, value)),
      );
      return after(filled, () => code.body(frame));
    });
  }

  /** Throws if the arguments do not fit the macro. Returns the extra keyword arguments, which go into `kwargs`. */
  private checkArguments(args: readonly PyValue[], keywords: Keywords): [string, PyValue][] {
    const { name, names, takes } = this.code;
    if (args.length > names.length && !takes.varargs) {
      throw new PyError(`${name} takes at most ${names.length} arguments, but got ${args.length}.`);
    }
    const extra = [...keywords].filter(
      ([key]) => !names.includes(key, args.length) && !(takes.caller && key === 'caller'),
    );
    const keyword = extra[0]?.[0];
    if (keyword === undefined || takes.kwargs) return extra;
    if (names.includes(keyword)) throw new PyError(`${name} got the argument "${keyword}" twice.`);
    if (keyword === 'caller')
      throw new PyError(`${name} never uses caller(), so it takes no {% call %} block.`);
    throw new PyError(`${name} has no argument "${keyword}".${didYouMean(keyword, names)}`);
  }
}
