import { z } from 'zod';
import { contentOf, type Content } from '../../platform/content.js';
import { valueMap } from '../../source/bind.js';
import { mergeMaps, type ValueMap } from '../../source/value.js';
import { ArgumentError, type Preparation } from '../state.js';

export const templateArguments = {
  template: z
    .enum(['handlebars'])
    .optional()
    .describe('Render the source, whatever its name. A `.hbs` source always is.'),
  context: valueMap.optional().describe('Further names for the template.'),
  defaults: valueMap.optional().describe('Names for the template that `context` may override.'),
};

interface Rendering {
  readonly template?: string;
  readonly context?: ValueMap;
  readonly defaults?: ValueMap;
}

/** The content of a file of the state tree, rendered for this host if it is a template. */
export async function contentOfSource(
  source: string,
  rendering: Rendering,
  tree: Preparation,
): Promise<Content> {
  const file = tree.findFile(source);
  if (!file) {
    const near = tree.nearestFile(source);
    const advice = near
      ? `Did you mean "${near}"?`
      : 'It is looked for from the states folder; "./x" is beside this file.';
    throw new ArgumentError('source', `There is no source file "${source}". ${advice}`);
  }
  const engine = rendering.template ?? tree.engineFor(file);
  if (engine === undefined) return file.content;
  const text = await tree.render(
    file,
    engine,
    mergeMaps(rendering.defaults ?? new Map(), rendering.context ?? new Map()),
  );
  tree.showContent(text);
  return contentOf(text);
}
