import type { PlatformName } from '../../platform/api/facts.js';
import { ruleOf } from '../../resources/api/platform-rules.js';
import type { Effects, StateDefinition, StateRegistry } from '../../resources/api/state.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import { choicesOf, inputOf, optionsOf, type JsonSchema } from './json-schema.js';

export interface ArgumentReference {
  readonly name: string;
  /** In words, as in `text or list of text`. */
  readonly type: string;
  readonly required: boolean;
  readonly default?: unknown;
  readonly description: string;
}

export interface FunctionReference {
  readonly name: string;
  readonly summary: string;
  readonly platforms: readonly PlatformName[];
  readonly effects: Effects;
  /** Whether `watch` and `listen` make it do anything. */
  readonly reacts: boolean;
  readonly arguments: readonly ArgumentReference[];
  readonly example: string | null;
  /** The plugin that declares it. */
  readonly file: string | null;
}

export const moduleOf = (name: string): string => name.slice(0, name.indexOf('.'));

/** Describes the functions that `topic` names (one function, a module, or all if undefined), sorted by name. */
export function describeFunctions(
  registry: StateRegistry,
  topic?: string,
  files: ReadonlyMap<string, string> = new Map(),
): FunctionReference[] {
  const wanted = [...registry.values()].filter(({ name }) =>
    [name, moduleOf(name), undefined].includes(topic),
  );
  if (topic !== undefined && wanted.length === 0) {
    const hint = didYouMean(
      topic,
      [...registry.keys()].flatMap((name) => [name, moduleOf(name)]),
    );
    const message = `There is no state function or module "${topic}".${hint} "tssh doc" lists them all.`;
    throw new InputError('usage', { message });
  }
  return wanted
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((definition) => ({ ...describe(definition), file: files.get(definition.name) ?? null }));
}

function describe(definition: StateDefinition): Omit<FunctionReference, 'file'> {
  const { name, summary, platforms, effects = 'commands', example = null } = definition;
  const { properties = {}, required = [] } = inputOf(definition.schema);
  const remarkOn = (key: string): string | undefined =>
    platforms.length > 1 ? ruleOf(definition.schema.shape[key])?.remark : undefined;
  const described = Object.entries(properties).map(([key, schema]): ArgumentReference => ({
    name: key,
    type: typeInWords(schema),
    // `name` defaults to the step's id.
    required: key !== 'name' && required.includes(key),
    default: schema.default,
    description: [schema.description, remarkOn(key)].filter(Boolean).join(' '),
  }));
  return { name, summary, platforms, effects, reacts: 'react' in definition, arguments: described, example };
}

const WORDS: Readonly<Record<string, string>> = { string: 'text', integer: 'number', object: 'map' };

function typeInWords(schema: JsonSchema): string {
  const words = optionsOf(schema).flatMap((option): string[] => {
    const choices = choicesOf(option);
    if (choices) return choices.map((choice) => `\`${String(choice)}\``);
    if (option.type === undefined) return ['any'];
    if (option.type !== 'array') return [WORDS[String(option.type)] ?? String(option.type)];
    return [option.items && typeInWords(option.items) === 'text' ? 'list of text' : 'list'];
  });
  const distinct = [...new Set(words)];
  return distinct.length > 1
    ? `${distinct.slice(0, -1).join(', ')} or ${distinct.at(-1) ?? ''}`
    : distinct.join();
}
