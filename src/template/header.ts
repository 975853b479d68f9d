// A state file may begin with a header: a YAML document `params:`, ended by a line `---`. It is not a template.
import type { Entry, Node } from '../input/node.js';
import { InputError, type Origin } from '../input/problem.js';
import type { SecretResolver } from '../input/secret.js';
import { linesOf, parseYaml } from '../input/yaml/yaml.js';
import type { TemplateFile } from './renderer.js';

export interface Header {
  /** Each parameter with its default. One whose node is empty is required. */
  readonly params: ReadonlyMap<string, Entry>;
  /** The rest of the file, with blank lines in place of the header so that its lines keep their numbers. */
  readonly body: TemplateFile;
}

const BLANK = /^\s*(?:#|$)/;
const DOCUMENT_START = /^---[ \t]*(?:[ \t]#.*)?$/;
const PARAMS_KEY = /^\s*(["']?)params\1[ \t]*:/;
/** A first line such as `#!jinja|yaml` says how Salt renders the file, so the body keeps it. */
const SALT_DIRECTIVE = /^#(?:!|jinja2:)/;
const NAME = /^[\p{L}_][\p{L}\p{N}_-]*$/u;

const hasContent = (line: string): boolean => !BLANK.test(line) && !/^(?:---|\.\.\.)\s*(?:#|$)/.test(line);

/**
 * Returns a state file's header, or throws an InputError if it is malformed. `params` may also be the id of a step, in
 * a file that ends with `---`. `isModule` says whether a name is a module of state functions, which tells the two apart.
 */
export function readHeader(
  { path, text }: TemplateFile,
  secrets: SecretResolver | undefined,
  isModule: (name: string) => boolean,
): Header | undefined {
  if (!text.includes('params') || !text.includes('\n---')) return undefined;
  const lines = text.split('\n');
  const start = lines.findIndex((line) => hasContent(line) && !line.startsWith('%YAML'));
  const end = lines.findIndex((line, index) => index > start && DOCUMENT_START.test(line.trimEnd()));
  if (end < 0) return undefined;
  const rest = lines.slice(end + 1);
  const hasBody = rest.some(hasContent);
  if (!PARAMS_KEY.test(lines[start] ?? '')) {
    // In an .sls file, such lines may be data that a Jinja block loads.
    const isMisplaced =
      hasBody && !path.endsWith('.sls') && lines.slice(start, end).some((line) => line.startsWith('params:'));
    if (!isMisplaced) return undefined;
    const message =
      'only "#" comments may stand before the header\'s "params:". Remove this line, or move it below the "---".';
    throw new InputError('states', { message, at: linesOf(path, text)(start + 1) });
  }

  try {
    const locate = linesOf(path, text);
    const root = parseYaml(lines.slice(0, end).join('\n'), { code: 'states', locate, secrets });
    const node = root.kind === 'map' ? root.entries.get('params')?.node : undefined;
    if (!node || namesFunction(node, hasBody ? undefined : isModule)) return undefined;
    const params = paramsOf(root, node);
    const first = SALT_DIRECTIVE.test(text) && path.endsWith('.sls') ? (lines[0] ?? '') : '';
    return { params, body: { path, text: first + '\n'.repeat(end + 1) + rest.join('\n') } };
  } catch (error) {
    if (hasBody || !(error instanceof InputError)) throw error;
    return undefined;
  }
}

function namesFunction(node: Node, isModule: (name: string) => boolean = () => false): boolean {
  const names =
    node.kind === 'map' ? [...node.entries.keys()] : node.kind === 'scalar' ? [node.scalar.text] : [];
  return names.some((name) => /^[a-z_\d]+\.[a-z_\d]+$/.test(name) || isModule(name));
}

function paramsOf(root: Node, node: Node): Header['params'] {
  const refuse = (at: Origin, message: string): never => {
    throw new InputError('states', { message, at });
  };
  for (const [key, { keyAt }] of root.kind === 'map' ? root.entries : [])
    if (key !== 'params')
      refuse(keyAt, `a header holds only "params". Indent "${key}" under it, or move it below the "---".`);
  if (node.kind === 'scalar' && node.scalar.value === null) return new Map();
  if (node.kind !== 'map')
    return refuse(
      node.at,
      '"params" must be a map, with "name:" for a required parameter and "port: 80" for a default.',
    );
  for (const [name, { keyAt }] of node.entries)
    if (!NAME.test(name))
      refuse(
        keyAt,
        `"${name}" cannot name a parameter. Use letters, digits, "_" and "-", and begin with a letter.`,
      );
  return node.entries;
}
