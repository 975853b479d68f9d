import { InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../input/parse-duration.js';
import type { FleetFlags } from './fleet-flags.js';
import type { SessionFlags } from './session-flags.js';

/** The values of all flags. A command sees the shared ones and those that it declares. */
export interface Flags extends FleetFlags, SessionFlags {
  readonly C?: string;
  readonly inventory?: string[];
  readonly states?: string[];
  readonly pillar?: string[];
  readonly saltConfig?: string;
  readonly plugin?: string;
  readonly var?: string[];
  readonly user?: string;
  readonly json?: boolean;
  /** How often `-v` was given. */
  readonly verbose?: number;
  readonly showSecrets?: boolean;
  readonly askSudoPassword?: boolean;
  readonly recipient?: string[];
  readonly recipientsFile?: string[];
  readonly name?: string;
  readonly state?: string[];
  readonly parallel?: number;
  readonly dryRun?: boolean;
  readonly diff?: boolean;
  readonly confirm?: boolean;
  readonly plan?: string;
  readonly out?: string;
  readonly markdown?: boolean;
  readonly write?: boolean;
  readonly line?: string;
  readonly word?: string;
  readonly quiet?: boolean;
  readonly detailedExitCode?: boolean;
  readonly facts?: string;
  readonly file?: string;
  readonly template?: string;
  readonly param?: string[];
  readonly graph?: boolean;
  readonly keep?: boolean;
  readonly path?: string;
  readonly to?: string;
}

/**
 * Parses a flag's value, and refuses an empty one. That is usually an unset shell variable, and falling back to
 * the default could select the wrong files or hosts.
 */
export function nonEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

/** Parses a flag that may be given several times, and collects its values. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, nonEmpty(text)];

function stateNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.includes('')) throw new InvalidArgumentError('Expected state names, as in base,nginx.');
  return [...earlier, ...names];
}

export function positiveInteger(text: string): number {
  const number = Number(text);
  if (/^\d+$/.test(text) && number >= 1 && Number.isSafeInteger(number)) return number;
  throw new InvalidArgumentError('Expected a whole number, 1 or more.');
}

/** Returns a parser that turns a duration such as `90s` into milliseconds. */
export const durationAtLeast =
  (leastMs: number) =>
  (text: string): number => {
    const ms = parseDuration(text);
    if (ms !== undefined && ms >= leastMs) return ms;
    throw new InvalidArgumentError(`Expected a duration${leastMs ? ' above 0' : ''}, as in 90s, 10m or 2h.`);
  };

/** The flags that every command takes. */
export const sharedOptions: readonly Option[] = [
  new Option('-C <dir>', 'look for the project from this folder').argParser(nonEmpty),
  new Option('--inventory <path>', 'use this inventory file or folder (repeatable)').argParser(repeated),
  new Option('--states <dir>', 'use this folder of states (repeatable)').argParser(repeated),
  new Option('--pillar <dir>', 'use this Salt pillar root, file or program (repeatable)').argParser(repeated),
  new Option('--salt-config <file>', "take roots, nodegroups and the roster from Salt's file").argParser(
    nonEmpty,
  ),
  new Option('--var <name=value>', 'set a variable on every host (repeatable)').argParser(repeated),
  new Option('--user <name>', 'log in as this user').argParser(nonEmpty),
  new Option('--ask-sudo-password', 'ask once for the password that sudo wants'),
  new Option('--show-secrets', 'do not mask secrets'),
  new Option('-v, --verbose', 'tell of each login and command on stderr; -vv adds each request').argParser(
    (_, times: number | undefined) => (times ?? 0) + 1,
  ),
  new Option('--json', 'print one JSON document and nothing else on stdout'),
];

export const stateOption = new Option('--state <a,b>', 'use these states instead of the top file').argParser(
  stateNames,
);

export const factsOption = new Option(
  '--facts <file>',
  'take facts from a JSON map and connect to nothing',
).argParser(nonEmpty);

export const parallelOption = new Option(
  '--parallel <n>',
  'work on at most this many hosts at once',
).argParser(positiveInteger);

export const quietOption = new Option('-q, --quiet', 'print only what changed or failed, at the end');

export const markdownOption = new Option('--markdown', 'print Markdown, as for a pull request');

export const detailedExitCodeOption = new Option(
  '--detailed-exit-code',
  'exit 4 if something changed, or would',
);
