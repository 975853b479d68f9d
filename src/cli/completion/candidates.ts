import { homedir } from 'node:os';
import type { Argument, Command, Option } from 'commander';
import type { Names } from '../../project/authoring/names.js';
import { buildProgram } from '../program.js';

export interface Completion {
  readonly value: string;
  readonly description?: string;
}

type Completions = readonly Completion[] | 'files';

/** What the words before the cursor select: the command, its flags and their values. */
interface ParsedWords {
  command: Command;
  /** The command's own flags, and the global ones. */
  readonly options: Option[];
  readonly values: Map<string, string[]>;
  /** How many positional arguments have been given. */
  operands: number;
  /** The flag whose value comes next. */
  awaiting?: Option;
}

/** Host and state names come from the user's files. Offer only names without shell metacharacters. */
const PLAIN_NAME = /^[\p{L}\p{N}_.:@+-]+$/u;

/** Returns the completions of the last of `words`, which are the words after `tssh`. */
export async function completionsFor(words: readonly string[]): Promise<Completions> {
  const current = words.at(-1) ?? '';
  const earlier = words.slice(0, -1);
  if (earlier.includes('--')) return [];
  const completions = await candidates(parseWords(earlier), current);
  return completions === 'files' ? completions : completions.filter(({ value }) => value.startsWith(current));
}

function parseWords(words: readonly string[]): ParsedWords {
  const program = buildProgram({ version: '', write: () => undefined, choose: () => undefined });
  const parsed: ParsedWords = {
    command: program,
    options: [...program.options],
    values: new Map(),
    operands: 0,
  };
  const addValue = (option: Option, value: string): void => {
    parsed.values.set(option.name(), [
      ...(parsed.values.get(option.name()) ?? []),
      value.replace(/^~(?=\/|$)/, homedir()),
    ]);
  };
  for (const word of words) {
    const { awaiting, command } = parsed;
    const [option, value] = flagIn(word, parsed);
    const subcommand = parsed.operands === 0 && command.commands.find((each) => each.name() === word);
    parsed.awaiting = undefined;
    if (awaiting) addValue(awaiting, word);
    else if (option && value !== undefined) addValue(option, value);
    else if (option?.required) parsed.awaiting = option;
    else if (subcommand) {
      parsed.command = subcommand;
      parsed.options.unshift(...subcommand.options);
    } else if (!word.startsWith('-') && !(command === program && word === 'help')) parsed.operands += 1;
  }
  return parsed;
}

function flagIn(word: string, { options }: ParsedWords): [option?: Option, value?: string] {
  const [, flag = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  return [options.find(({ long, short }) => flag === long || flag === short), value];
}

async function candidates(parsed: ParsedWords, current: string): Promise<Completions> {
  const { command, awaiting, options, operands } = parsed;
  if (awaiting) return valuesFor(awaiting, current, parsed);
  const [option, value] = flagIn(current, parsed);
  if (option && value !== undefined) return valuesFor(option, current, parsed);
  if (current.startsWith('-')) {
    const flags = options
      .filter(({ hidden }) => !hidden)
      .map((each) => ({ value: each.long ?? each.short ?? '', meaning: each.description }));
    return [...flags, { value: '--help', description: 'show help' }];
  }
  if (command.commands.length > 0 && operands === 0) {
    return command.commands.map((each) => ({ value: each.name(), meaning: each.description() }));
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return argument ? valuesFor(argument, current, parsed) : [];
}

async function valuesFor(
  wanted: Option | Argument,
  current: string,
  parsed: ParsedWords,
): Promise<Completions> {
  const placeholder = 'flags' in wanted ? wanted.flags.replace(/.*[<[]/, '') : wanted.name();
  if (/^(?:dir|path|file|id-or-file)/.test(placeholder)) return 'files';
  // Complete only the last item of the word. `before` is the rest: a `--flag=`, the earlier items of a
  // comma-separated list, and a target's leading `!` or `&`.
  const before = /^(?:--[^=]+=)?(?:.*,)?[!&]?/s.exec(current)?.[0] ?? '';
  const kind = /^(?:target|host)/.test(placeholder) ? 'target' : wanted.name();
  if (kind === 'target' && current.startsWith('facts.', before.length)) {
    const { FACT_NAMES } = await import('../../platform/api/facts.js');
    return FACT_NAMES.map((name) => ({ value: `${before}facts.${name}` }));
  }
  const names = wanted.argChoices ?? (await namesOf(kind, parsed).catch(() => []));
  return names.filter((name) => PLAIN_NAME.test(name)).map((name) => ({ value: before + name }));
}

async function namesOf(kind: string, { values }: ParsedWords): Promise<readonly string[]> {
  const project = async (): Promise<Names> => {
    const { namesIn } = await import('../../project/authoring/names.js');
    return namesIn({
      dir: values.get('C')?.at(-1),
      inventory: values.get('inventory'),
      states: values.get('states'),
      saltConfig: values.get('salt-config')?.at(-1),
    });
  };
  if (kind === 'function') return [...(await import('../../resources/index.js')).builtinStates.keys()];
  if (kind === 'state') return [...new Set((await project()).states())];
  if (kind !== 'target') return [];
  const { hosts, groups } = await project();
  return [...hosts, ...groups.map((group) => `@${group}`)];
}
