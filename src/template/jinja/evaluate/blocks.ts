// Inheritance: `extends`, `block`, `super()` and `self`.
import {
  after,
  PyError,
  PyFunction,
  PyObject,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { JinjaSyntaxError } from '../syntax/error.js';
import type { StatementOf } from '../syntax/tree.js';
import { using } from './chaining.js';
import type { Compiler, Template } from './compiler.js';
import { compileValue } from './expressions.js';
import { findFile } from './find-file.js';
import type { Execute, Frame, Jump } from './frame.js';
import { capture } from './macros.js';
import { Output } from './output.js';
import { compileBody } from './statements.js';

/** Renders a template in the frame `top`, and then the template that it extends, if any. */
export function renderTemplate(template: Template, top: Frame): Awaitable<unknown> {
  const { fileState, run, out } = top;
  for (const [name, block] of template.blocks)
    fileState.blocks.set(name, [...(fileState.blocks.get(name) ?? []), block]);
  return after(template.body(top), () => {
    const { parent } = fileState;
    if (!parent) return undefined;
    fileState.parent = undefined;
    top.out = out;
    run.site = parent.site;
    return run.descend('extended', () => renderTemplate(parent.template, top));
  });
}

export function compileExtends(node: StatementOf<'extends'>, compiler: Compiler): Execute {
  const site = compiler.site(node);
  return using(compileValue(node.template, compiler), site, (name, frame) => {
    const { fileState, run } = frame;
    if (frame.outer) throw new PyError('"extends" cannot stand inside a loop, macro or block.');
    if (fileState.parent) throw new PyError('A template can extend only one other.');
    const compiled = after(findFile(name, run), (file) =>
      run.descend('extended', () => run.shared.compile(file)),
    );
    return after(compiled, (template) => {
      fileState.parent = { template, site };
      // After `extends`, a template only defines blocks, so its other output is discarded.
      frame.out = new Output();
      return undefined;
    });
  });
}

export function compileBlock(node: StatementOf<'block'>, compiler: Compiler): Execute {
  const { name, required, scoped } = node;
  const site = compiler.site(node);
  const body = compileBody(node.body, compiler);
  if (compiler.blocks.has(name))
    throw new JinjaSyntaxError(`There are two blocks named "${name}".`, node.line);
  compiler.blocks.set(name, { body, required });
  return (frame) => {
    if (frame.fileState.parent) return undefined;
    frame.run.site = site;
    return runBlock(name, 0, (scoped ? frame : frame.top).inner(frame.out));
  };
}

function runBlock(name: string, version: number, frame: Frame): Awaitable<Jump> {
  const versions = frame.fileState.blocks.get(name) ?? [];
  const block = versions[version];
  if (!block || (block.required && version === 0)) {
    throw new PyError(`The block "${name}" is required, but no template that extends this one fills it.`);
  }
  const parent = versions[version + 1] && blockFunction(name, version + 1, frame.outer ?? frame);
  frame.own.set('super', parent ?? new Undefined(`No parent template has a block "${name}".`));
  return block.body(frame);
}

const blockFunction = (name: string, version: number, outer: Frame): PyFunction =>
  new PyFunction(name, () => capture(outer, (frame) => runBlock(name, version, frame)));

class OwnBlocks extends PyObject {
  readonly typeName = 'template';

  constructor(private readonly top: Frame) {
    super();
  }

  override getAttribute(name: string): PyValue | undefined {
    return this.top.fileState.blocks.has(name) ? blockFunction(name, 0, this.top) : undefined;
  }
}

/** The variable `self`. */
export const ownBlocks = (frame: Frame): PyValue => new OwnBlocks(frame.top);
