// The tags that name another template.
import type { Cursor } from './cursor.js';
import { parseExpression } from './operators.js';
import type { OpeningTag } from './statements.js';
import { parseNewName } from './targets.js';
import type { Statement } from './tree.js';

/** Parses `import`, and Salt's `import_yaml`, `import_json` and `import_text`. */
export function parseImport(cursor: Cursor, { tag, line }: OpeningTag): Statement {
  const template = parseExpression(cursor);
  cursor.expect('as');
  const name = parseNewName(cursor);
  const filter = tag === 'import' ? undefined : tag.replace('import', 'load');
  return { kind: 'import', template, name, filter, withContext: takeContext(cursor) ?? false, line };
}

export function parseFrom(cursor: Cursor, { line }: OpeningTag): Statement {
  const template = parseExpression(cursor);
  cursor.expect('import');
  const names: [string, string][] = [];
  do {
    if (seesContext(cursor)) break;
    const name = parseNewName(cursor);
    if (name.startsWith('_')) cursor.fail(`"${name}" cannot be imported, because it starts with "_".`);
    names.push([name, cursor.take('as') ? parseNewName(cursor) : name]);
  } while (cursor.take(','));
  return { kind: 'from', template, names, withContext: takeContext(cursor) ?? false, line };
}

export function parseInclude(cursor: Cursor, { line }: OpeningTag): Statement {
  const template = parseExpression(cursor);
  const ignoreMissing = cursor.take('ignore');
  if (ignoreMissing) cursor.expect('missing');
  return { kind: 'include', template, ignoreMissing, withContext: takeContext(cursor) ?? true, line };
}

export function parseExtends(cursor: Cursor, { line }: OpeningTag): Statement {
  return { kind: 'extends', template: parseExpression(cursor), line };
}

const seesContext = (cursor: Cursor): boolean =>
  (cursor.sees('with') || cursor.sees('without')) && cursor.sees('context', 1);

function takeContext(cursor: Cursor): boolean | undefined {
  if (!seesContext(cursor)) return undefined;
  const word = cursor.name();
  cursor.next();
  return word === 'with';
}
