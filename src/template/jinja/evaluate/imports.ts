import { didYouMean } from '../../../input/did-you-mean.js';
import { after, PyObject, Undefined, type Awaitable, type PyValue } from '../../../python/index.js';
import type { TemplateFile } from '../../renderer.js';
import { NO_ARGUMENTS } from '../syntax/operands.js';
import type { StatementOf } from '../syntax/tree.js';
import { renderTemplate } from './blocks.js';
import { using } from './chaining.js';
import type { Compiler } from './compiler.js';
import { compileValue } from './expressions.js';
import { findFile, findFileIfAny } from './find-file.js';
import { Frame, FileState, type Execute } from './frame.js';
import { Output } from './output.js';
import { compileFilters } from './statements.js';

/** The result of an import or include: the file's top-level names, and its rendered text. */
export class Module extends PyObject {
  readonly typeName = 'imported file';

  constructor(
    readonly file: TemplateFile,
    readonly top: Frame,
  ) {
    super();
  }

  override getAttribute(name: string): PyValue | undefined {
    return name.startsWith('_') || this.top.fileState.imported.has(name) ? undefined : this.top.own.get(name);
  }

  override str(): string {
    return this.top.out.text;
  }

  exported(name: string): PyValue {
    const value = this.getAttribute(name);
    if (value !== undefined) return value;
    const { own } = this.top;
    return new Undefined(() =>
      own.has(name)
        ? `${this.file.path} only imports "${name}". Import it from the file that sets it.`
        : `${this.file.path} does not set "${name}".${didYouMean(name, own.keys())}`,
    );
  }
}

function renderFile(
  file: TemplateFile,
  how: 'import' | 'include',
  withContext: boolean,
  frame: Frame,
): Awaitable<Module> {
  const { run } = frame;
  const known = withContext ? undefined : run.modules.get(file);
  if (known) return known;
  const given = withContext ? frame.snapshot() : [];
  const further = run.options.variablesFor?.(file, how);
  const top = new Frame(run, new FileState(further ? [...given, further] : given), new Output());
  const done = run.descend(how === 'import' ? 'imported' : 'included', () =>
    renderTemplate(run.shared.compile(file), top),
  );
  return after(done, () => {
    const module = new Module(file, top);
    if (!withContext) run.modules.set(file, module);
    return module;
  });
}

function compileModule(
  node: StatementOf<'import' | 'from'>,
  compiler: Compiler,
): (frame: Frame) => Awaitable<Module> {
  return using(compileValue(node.template, compiler), compiler.site(node), (name, frame) =>
    after(findFile(name, frame.run), (file) => renderFile(file, 'import', node.withContext, frame)),
  );
}

function bind(name: string, value: PyValue, frame: Frame): undefined {
  frame.own.set(name, value);
  if (!frame.outer) frame.fileState.imported.add(name);
}

export function compileImport(node: StatementOf<'import'>, compiler: Compiler): Execute {
  const { name, filter, line } = node;
  const [module, site] = [compileModule(node, compiler), compiler.site(node)];
  if (filter === undefined) return using(module, site, (value, frame) => bind(name, value, frame));
  const load = compileFilters([{ name: filter, args: NO_ARGUMENTS, line }], compiler);
  const loaded = using(module, site, ({ top }, frame) => load(top.out, frame));
  return using(loaded, site, (value, frame) => {
    frame.assign(name, value);
    return undefined;
  });
}

export function compileFrom(node: StatementOf<'from'>, compiler: Compiler): Execute {
  return using(compileModule(node, compiler), compiler.site(node), (module, frame) => {
    for (const [name, alias] of node.names) bind(alias, module.exported(name), frame);
    return undefined;
  });
}

export function compileInclude(node: StatementOf<'include'>, compiler: Compiler): Execute {
  const site = compiler.site(node);
  const find = node.ignoreMissing ? findFileIfAny : findFile;
  const module = using(compileValue(node.template, compiler), site, (names, frame) =>
    after(find(names, frame.run), (file) => file && renderFile(file, 'include', node.withContext, frame)),
  );
  return using(module, site, (included, { out }) => {
    if (included) out.write(included.str(), site, included.top.out);
    return undefined;
  });
}
