// Renders one template that is no part of a step, for `tssh render`.
import { didYouMean } from '../input/did-you-mean.js';
import { valueOf, isEmptyNode } from '../input/node.js';
import { InputError, type Problem } from '../input/problem.js';
import type { ValueMap } from '../input/value.js';
import type { TemplateFile } from '../template/renderer.js';
import { isUnknownText } from '../template/unknown.js';
import { distinctProblems } from './analyse/branches.js';
import type { CompileContext } from './model/context.js';
import { scopeIn } from './model/instances.js';

export interface TextRequest {
  readonly file: TemplateFile;
  /** The name of a renderer. */
  readonly engine: string;
  readonly params: ValueMap;
}

export interface RenderedText {
  /** Absent if there are problems, or if it depends on something that the context does not know. */
  readonly text?: string;
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
}

export async function renderText(
  { file, engine, params }: TextRequest,
  context: CompileContext,
): Promise<RenderedText> {
  const { renderers, scope, warnings } = context;
  const renderer = renderers.get(engine);
  if (!renderer) {
    const hint = didYouMean(engine, renderers.keys()) || ` Use ${[...renderers.keys()].join(' or ')}.`;
    throw new InputError('usage', { message: `the template engine "${engine}" is not supported.${hint}` });
  }
  const isState = renderer.stateSuffixes.some((suffix) => file.path.endsWith(suffix));
  // A state is read with LF line ends, while a source keeps its own.
  const header = isState
    ? renderer.headerOf?.({ ...file, text: file.text.replace(/\r\n?/g, '\n') }, () => false)
    : undefined;
  const values = new Map(params);
  for (const [name, { keyAt, node }] of header?.params ?? []) {
    if (values.has(name)) continue;
    if (isEmptyNode(node))
      throw new InputError('usage', {
        message: `the parameter "${name}" is required. Give --param ${name}=VALUE.`,
        at: keyAt,
      });
    values.set(name, valueOf(node));
  }
  const own = scopeIn({ params: (header ?? values.size > 0) ? values : undefined }, scope);
  const { output, findings } = await renderer.renderText(header?.body ?? file, own);
  const problems = distinctProblems([...context.findings, ...findings]);
  // The header has become blank lines, which are no part of the result.
  const body = header ? output?.replace(/^[\r\n]+/, '') : output;
  const text = body && scope.templateContext.deferred.describe(body);
  return { text: problems.length > 0 || isUnknownText(text ?? '') ? undefined : text, problems, warnings };
}
