// The values that stand in an inventory's vars until a host's own vars are made from them.
import { valueOf, type Node } from '../input/node.js';
import { InputError, type Origin, type Problem } from '../input/problem.js';
import { Secret } from '../input/secret.js';
import { isList, Scalar, type Value, type ValueList } from '../input/value.js';
import type { YamlDialect } from '../input/yaml/yaml-tree.js';

/** A var that is made from others: a `!template`, or text with Jinja in an Ansible inventory. */
export class VarTemplate extends Scalar {
  constructor(
    text: string,
    readonly at: Origin,
    readonly language: 'handlebars' | 'jinja',
    /** `vault`: its result is a secret. `script`: it stays text if it cannot be rendered. */
    readonly source?: 'vault' | 'script',
  ) {
    super(text, text);
  }
}

/** An `!append` list. `below` is the value of the level below, once the levels are merged. */
export class Appended extends Scalar {
  constructor(
    readonly items: ValueList,
    readonly at: Origin,
    readonly below?: Value,
  ) {
    super('!append', '!append');
  }
}

/** Stands for a var that could not be made. Like a secret that is not available, it throws only when it is read. */
export class FailedVar extends Secret {
  constructor(readonly error: InputError) {
    super(() => {
      throw error;
    });
  }
}

/** Text with the tag `!!str`, whose braces are meant as text. */
class ExplicitText extends Scalar {}

export const NATIVE_TAGS: YamlDialect = {
  unquotedBraces:
    "YAML takes {{...}} without quotes for a map. To make a var from others, write !template '{{...}}'.",
  tagged(tag, node) {
    const refuse = (message: string): never => {
      throw new InputError('inventory', { message, at: node.at });
    };
    if (tag === '!append')
      return node.kind === 'list'
        ? new Appended(node.items.map(valueOf), node.at)
        : refuse('!append needs a list, as in !append [htop].');
    if (tag === '!template')
      return node.kind === 'scalar'
        ? new VarTemplate(node.scalar.text, node.at, 'handlebars')
        : refuse("!template needs text in quotes, as in !template '{{host.name}}.example.org'.");
    const isBraced = tag === '!!str' && node.kind === 'scalar' && node.scalar.text.includes('{{');
    return isBraced ? new ExplicitText(node.scalar.text, node.scalar.text) : undefined;
  },
};

const holders = new WeakMap<object, boolean>();

/** Whether a value is, or holds at any depth, a template or an `!append`. */
export function holdsTags(value: Value): boolean {
  if (value instanceof Scalar) return value instanceof VarTemplate || value instanceof Appended;
  let holds = holders.get(value);
  if (holds === undefined)
    holders.set(value, (holds = (isList(value) ? value : [...value.values()]).some(holdsTags)));
  return holds;
}

/** Go's templates, as in Docker's `{{.Name}}`, begin otherwise and get no warning. */
const LOOKS_LIKE_TEMPLATE = /\{\{[\s~]*[#(]?[A-Za-z_]/;

/** Finds the tags that stand outside `vars`, and the braces in vars that lack `!template`. */
export function checkTags(file: Node, found: { problems: Problem[]; warnings: Problem[] }): void {
  function visit(node: Node, path: readonly string[]): void {
    if (node.kind === 'list') for (const item of node.items) visit(item, path);
    else if (node.kind === 'map') for (const [key, entry] of node.entries) visit(entry.node, [...path, key]);
    else check(node.scalar, node.at, path.slice(path[0] === 'defaults' ? 1 : 2));
  }
  function check(scalar: Scalar, at: Origin, [setting, ...name]: readonly string[]): void {
    if (setting !== 'vars' || name.length === 0) {
      if (holdsTags(scalar))
        found.problems.push({ message: '!template and !append can only mark the value of a var.', at });
    } else if (scalar.constructor === Scalar && LOOKS_LIKE_TEMPLATE.test(scalar.text)) {
      const message = `the {{...}} in the var "${name.join('.')}" stays text. Write !template before the value to render it, or !!str to keep it so.`;
      found.warnings.push({ message, at });
    }
  }
  visit(file, []);
}
