// Lists what a build accepts: its command line, its library, and the syntax of states and inventories.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Features } from './features.js';

/** Commands, operands and flags, from `--help`. */
export async function commandLine(tssh) {
  const found = new Features();
  const overview = (await tssh(['--help'])).stdout;
  const section = (help, title) => help.split(`\n${title}:\n`)[1]?.split('\n\n')[0] ?? '';
  const addFlags = (command, help) => {
    const flags = section(help, 'Options').matchAll(/^ {2}(-[\w-]+)(?:, (-[\w-]+))?(?: ([<[]))?/gm);
    for (const [, first, second, bracket] of flags) {
      const forms = [...(bracket ? ['with-value'] : []), ...(bracket === '<' ? [] : ['alone'])];
      for (const flag of second ? [first, second] : [first]) found.add(`${command} ${flag}`, ...forms);
    }
  };
  addFlags('tssh', overview);
  for (const [, command] of section(overview, 'Commands').matchAll(/^ {2}(\w+)/gm)) {
    found.add(command, 'command');
    if (command === 'help') continue;
    const help = (await tssh([command, '--help'])).stdout;
    addFlags(command, help);
    const operands =
      help
        .split('\n')[0]
        .replace('[options]', '')
        .match(/[<[]\S+/g) ?? [];
    for (const [index, operand] of operands.entries()) {
      const forms = [operand.startsWith('[') && 'optional', operand.includes('...') && 'many'];
      found.add(`${command} operand ${index + 1}`, 'one', ...forms.filter(Boolean));
    }
  }
  return found;
}

/** The values that the built library exports, and the type names in its `src/index.ts`. */
export function library(cli, checkout) {
  const found = new Features();
  const values = createRequire(import.meta.url)(join(dirname(cli), 'index.js'));
  for (const [name, value] of Object.entries(values)) found.add(name, typeof value);
  const source = readFileSync(join(checkout, 'src/index.ts'), 'utf8').replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  for (const [, allAreTypes, list] of source.matchAll(/^export (type )?\{([^}]*)\}/gm)) {
    for (const [, isType, name] of list.matchAll(/(type )?(?:\w+ as )?(\w+)/g))
      if (allAreTypes || isType) found.add(name, 'type');
  }
  return found;
}

/** State functions, step controls, requisites and inventory settings, from `tssh doc` and `tssh schema`. */
export async function syntax(tssh) {
  const found = new Features();
  const { functions } = JSON.parse((await tssh(['doc', '--json'])).stdout);
  const { state, inventory } = JSON.parse((await tssh(['schema', '--json'])).stdout).schemas;
  const describe = (subject, schema, root = state) => addSchema(found, subject, schema, root.definitions);

  for (const { name, platforms, reacts, arguments: list } of functions) {
    found.add(name, ...platforms, ...(reacts ? ['reacts'] : []));
    const { properties } = state.definitions[name];
    for (const argument of list) {
      const subject = `${name} ${argument.name}`;
      found.add(subject, argument.required ? 'required' : 'optional');
      if ('default' in argument) found.add(subject, `default ${JSON.stringify(argument.default)}`);
      describe(subject, properties[argument.name]);
    }
  }
  // test.nop has hardly any arguments, so the rest of its keys are those that every step takes.
  for (const [key, schema] of Object.entries(state.definitions['test.nop'].properties))
    describe(`step ${key}`, schema);
  for (const key of Object.keys(state.properties)) found.add(`state-file ${key}`, 'key');
  describe('inventory', inventory, inventory);
  return found;
}

/** The arguments that `later` requires of a released function, and that a released state could leave out. */
export function newlyRequired(released, later) {
  return [...later.subjects]
    .filter(([, features]) => features.has('required'))
    .map(([subject]) => subject)
    .filter((subject) => released.subjects.has(subject.split(' ')[0]) && !released.has(subject, 'required'));
}

function addSchema(found, subject, schema, definitions) {
  const add = (part, suffix = '') => addSchema(found, subject + suffix, part, definitions);
  // Every value may be a template, so that says nothing about this one.
  if (schema.$ref) return schema.$ref.endsWith('/template') || add(definitions[schema.$ref.split('/').pop()]);
  if (schema.anyOf) return schema.anyOf.forEach((option) => add(option));
  if (schema.enum) return found.add(subject, ...schema.enum.map((value) => `takes ${JSON.stringify(value)}`));
  // A pattern is another spelling of the boolean or number beside it.
  if (schema.pattern) return;
  const [type = 'any'] = [schema.type ?? []].flat();
  found.add(subject, `takes ${{ string: 'scalar', array: 'list', object: 'map' }[type] ?? type}`);
  if (schema.items) add(schema.items, '[]');
  if (schema.additionalProperties) add(schema.additionalProperties, '.*');
  for (const [key, part] of Object.entries(schema.properties ?? {})) add(part, `.${key}`);
}
