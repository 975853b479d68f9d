import { after, str, type Awaitable, type PyValue } from '../../../python/index.js';
import type { FilterCall, Body, Statement, StatementOf } from '../syntax/tree.js';
import { assign } from './assign.js';
import { compileBlock, compileExtends } from './blocks.js';
import { compileFilterCall, compileCall } from './calls.js';
import { executeAll, using } from './chaining.js';
import type { Compiler } from './compiler.js';
import { compileList, compileReference, compileTruth, compileValue } from './expressions.js';
import type { Evaluate, Execute, Frame } from './frame.js';
import { compileFrom, compileImport, compileInclude } from './imports.js';
import { compileFor } from './loops.js';
import { compileMacro } from './macros.js';
import { Output, type Site } from './output.js';

export function compileBody(body: Body, compiler: Compiler): Execute {
  const statements = body.map((statement) => compileStatement(statement, compiler));
  return (frame) => {
    frame.run.spend(statements.length);
    return executeAll(statements, frame);
  };
}

function compileStatement(node: Statement, compiler: Compiler): Execute {
  const site = compiler.site(node, node.kind === 'text');
  switch (node.kind) {
    case 'text':
      return (frame) => {
        frame.run.site = site;
        frame.out.write(node.text, site);
        return undefined;
      };
    case 'print':
      return printing(compileValue(node.value, compiler), site);
    case 'callBlock':
      return printing(compileCall(node.call, compiler, compileMacro(node.caller, compiler)), site);
    case 'do':
      return using(compileReference(node.value, compiler), site, () => undefined);
    case 'set':
      return using(compileReference(node.value, compiler), site, (value, frame) =>
        assign(node.target, value, frame),
      );
    case 'macro':
      return using(compileMacro(node.macro, compiler), site, (macro, frame) => {
        frame.assign(node.macro.name, macro);
        return undefined;
      });
    case 'break':
    case 'continue':
      return () => node.kind;
    case 'if':
      return compileIf(node, compiler);
    case 'for':
      return compileFor(node, compiler);
    case 'with':
      return compileWith(node, compiler);
    case 'capture':
      return compileCapture(node, compiler);
    case 'import':
      return compileImport(node, compiler);
    case 'from':
      return compileFrom(node, compiler);
    case 'include':
      return compileInclude(node, compiler);
    case 'extends':
      return compileExtends(node, compiler);
    case 'block':
      return compileBlock(node, compiler);
  }
}

function printing(evaluate: Evaluate, site: Site): Execute {
  return using(evaluate, site, (value, { out, run }) => {
    const text = str(value);
    // Printing a list or a dict escapes the texts in it.
    if (typeof value === 'object') void run.derive([value], text);
    out.write(text, site, run.captured);
    run.captured = undefined;
    return undefined;
  });
}

function compileIf(node: StatementOf<'if'>, compiler: Compiler): Execute {
  const branches = node.branches.map(
    ([test, body]) => [compileTruth(test, compiler), compileBody(body, compiler)] as const,
  );
  return branches.reduceRight<Execute>(
    (otherwise, [test, body]) =>
      using(test, compiler.site(node), (holds, frame) => (holds ? body(frame) : otherwise(frame))),
    compileBody(node.otherwise, compiler),
  );
}

function compileWith(node: StatementOf<'with'>, compiler: Compiler): Execute {
  const values = compileList(
    node.bindings.map(([, value]) => value),
    compiler,
  );
  const body = compileBody(node.body, compiler);
  return using(values, compiler.site(node), (given, frame) => {
    const inner = frame.inner();
    node.bindings.forEach(([target], index) => assign(target, given[index] ?? null, inner));
    return body(inner);
  });
}

/** A `filter` block, a `set` block, or one of Salt's `load_` blocks. */
function compileCapture(node: StatementOf<'capture'>, compiler: Compiler): Execute {
  const site = compiler.site(node);
  const body = compileBody(node.body, compiler);
  const filter = compileFilters(node.filters, compiler);
  return (frame) => {
    const out = new Output();
    return after(
      body(frame.inner(out)),
      (jump) =>
        jump ??
        after(filter(out, frame), (value) => {
          frame.run.site = site;
          if (node.target) assign(node.target, value, frame);
          else frame.out.write(str(value), site, out);
          return undefined;
        }),
    );
  };
}

/**
 * Compiles the filters of a block. If one fails at a line of the block's text, as `load_yaml` does for bad YAML,
 * the error names the template line that produced that line.
 */
export function compileFilters(
  applications: readonly FilterCall[],
  compiler: Compiler,
): (out: Output, frame: Frame) => Awaitable<PyValue> {
  const filters = applications.map((application) => compileFilterCall('filter', application, compiler));
  return (out, frame) => {
    frame.run.filterInput = out;
    const result = filters.reduce<Awaitable<PyValue>>(
      (subject, filter) => after(subject, (value) => filter(value, frame)),
      out.text,
    );
    frame.run.filterInput = undefined;
    return result;
  };
}
