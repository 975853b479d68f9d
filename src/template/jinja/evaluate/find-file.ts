import { after, iterate, PyError, PyTuple, type Awaitable, type PyValue } from '../../../python/index.js';
import type { TemplateFile } from '../../renderer.js';
import { asText } from '../python/arguments.js';
import type { Run } from './run.js';

const namesIn = (names: PyValue): string[] =>
  (Array.isArray(names) || names instanceof PyTuple ? iterate(names) : [names]).map((name) =>
    asText(name, "A template's name"),
  );

/** Loads the first of `names` (one name or a list) that exists. The importer is the file that is running. */
export function findFileIfAny(names: PyValue, run: Run): Awaitable<TemplateFile | undefined> {
  const load = run.options.loadTemplate ?? run.shared.loadTemplate;
  return namesIn(names).reduce<Awaitable<TemplateFile | undefined>>(
    (found, name) => after(found, (file) => file ?? load(name, run.site.file)),
    undefined,
  );
}

export function findFile(names: PyValue, run: Run): Awaitable<TemplateFile> {
  return after(findFileIfAny(names, run), (file) => {
    if (file) return file;
    throw new PyError(`There is no template "${namesIn(names).join('" or "')}".`);
  });
}
