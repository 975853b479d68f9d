import { posix } from 'node:path';
import { templatePathVariables } from '../../salt/sls-names.js';
import type { PyValue } from '../../python/index.js';
import type { Rendering, TemplateLoader } from '../jinja/index.js';
import type { TemplateFile, TemplateTree } from '../renderer.js';
import type { Engine } from './engines.js';

export type Variables = ReadonlyMap<string, PyValue>;

const loaderOf =
  (tree: TemplateTree): TemplateLoader =>
  (name, importer) => {
    const folder = /^\.\.?\//.test(name) ? posix.dirname(tree.pathOf(importer) ?? '.') : '.';
    return tree.find(posix.join(folder, name.replace(/^salt:\/\//, '')));
  };

/**
 * Renders as Salt does: every variable is a global too, a file that is imported without context has its own
 * `tpldir`, and a final line end stays even where the last tag strips white space.
 */
export async function renderJinja(
  { environment, file }: Engine,
  variables: Variables,
  tree: TemplateTree,
): Promise<Rendering> {
  const rendering = await environment.render(file, variables, {
    globals: variables,
    loadTemplate: loaderOf(tree),
    variablesFor: (imported: TemplateFile) => templatePathVariables(tree.pathOf(imported) ?? ''),
  });
  return {
    text: file.text.endsWith('\n') ? `${rendering.text}\n` : rendering.text,
    originOf: (line) => rendering.originOf(line),
  };
}
