import { z } from 'zod';
import { contentOf, type Content } from '../../../platform/api/content.js';
import { valueMap } from '../../../input/schema/bind.js';
import { mergeMaps, type ValueMap } from '../../../input/value.js';
import type { Preparation, TreeFile } from '../../api/state.js';

export const templateArguments = {
  template: z
    .string()
    .min(1)
    .optional()
    .describe('`handlebars` or `jinja`: render the source, whatever its name. A `.hbs` source always is.'),
  context: valueMap.optional().describe('Further names for the template.'),
  defaults: valueMap.optional().describe('Names for the template that `context` may override.'),
};

export interface TemplateOptions {
  readonly template?: string;
  readonly context?: ValueMap;
  readonly defaults?: ValueMap;
}

/** Renders a file of the state tree, with the step's `defaults` and `context` as extra variables. */
export const render = (
  file: TreeFile,
  engine: string,
  { defaults, context }: TemplateOptions,
  tree: Preparation,
): Promise<string> => tree.render(file, engine, mergeMaps(defaults ?? new Map(), context ?? new Map()));

/** The content of a file of the state tree, rendered for this host if it is a template. */
export async function contentOfFile(
  file: TreeFile,
  options: TemplateOptions,
  tree: Preparation,
): Promise<Content> {
  const engine = options.template ?? tree.engineFor(file);
  if (engine === undefined) return file.content;
  const text = await render(file, engine, options, tree);
  tree.showContent(text);
  return contentOf(text);
}

const inlineTemplates = (): Map<string, TreeFile> => new Map();

/** Renders text that is written in an argument, but only if the step sets `template`. */
export async function renderInline(
  text: string,
  options: TemplateOptions,
  tree: Preparation,
): Promise<string> {
  if (options.template === undefined) return text;
  const known = tree.shared(inlineTemplates);
  const file = known.get(text) ?? { path: 'the text of this step', content: contentOf(text) };
  known.set(text, file);
  const rendered = await render(file, options.template, options, tree);
  tree.showContent(rendered);
  return rendered;
}
