// Turns zod's issues into messages in the user's terms, each with the line that it concerns.
import type { z } from 'zod';
import type { UnknownKey } from './bind-input.js';
import { didYouMean, nearest } from '../did-you-mean.js';
import { isEmptyNode, type Node } from '../node.js';
import type { Origin, Problem } from '../problem.js';

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

/** The words for messages such as `file.managed has no argument "onwer"`. */
export interface MessageSubject {
  readonly what: string;
  readonly noun: string;
}

/** A placeholder for zod's default messages. It marks the issues that this file words itself. */
export const DEFAULT_WORDING = '\0';

const TEXT_SHOWN = 60;
const KINDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a map',
  record: 'a map',
};

/** Describes a node for the end of a message: `a list`, `nothing`, `"eighty"`. */
export function describeNode(node: Node): string {
  if (node.kind !== 'scalar') return `a ${node.kind}`;
  const { text, isEmpty } = node.scalar;
  return isEmpty
    ? 'nothing'
    : JSON.stringify(text.length > TEXT_SHOWN ? `${text.slice(0, TEXT_SHOWN)}...` : text);
}

export function unknownKeyProblem(
  { map, key, known }: UnknownKey,
  root: Node,
  { what, noun }: MessageSubject,
): Problem {
  const hint = didYouMean(key, known) || (known.length > 0 ? ` It takes ${known.join(', ')}.` : '');
  const stem = map === root ? `${what} has no ${noun}` : `this part of ${what} has no key`;
  return { message: `${stem} ${JSON.stringify(key)}.${hint}`, at: map.entries.get(key)?.keyAt };
}

export function problemsOf(
  issues: readonly Issue[],
  root: Node,
  subject: MessageSubject,
  unknownKeys: readonly UnknownKey[],
): Problem[] {
  return issues.flatMap(withinUnion).flatMap((issue): Problem[] => {
    const { node, at } = follow(root, issue.path);
    const key = issue.path.at(-1);
    const isMissing = typeof key === 'string' && (!node || isEmptyNode(node)) && !isOwnCheck(issue);
    if (!isMissing) return [{ message: sentence(issue, node, nameOf(issue.path, subject)), at }];
    // If a misspelling of this key was already reported, do not also report the key as missing.
    if (unknownKeys.some((each) => nearest(each.key, each.known) === key)) return [];
    const owner = nameOf(issue.path.slice(0, -1), subject);
    return [
      {
        message: `${owner} needs a value for the ${issue.path.length > 1 ? 'key' : subject.noun} "${key}".`,
        at,
      },
    ];
  });
}

const isOwnCheck = (issue: Issue): boolean => issue.code === 'custom' && issue.message !== DEFAULT_WORDING;
const isWrongKind = (issue: Issue): boolean =>
  issue.path.length === 0 &&
  (issue.code === 'invalid_type' ||
    issue.code === 'invalid_value' ||
    (issue.code === 'invalid_union' && issue.errors.every((option) => option.some(isWrongKind))));

/**
 * Replaces a union's issue with the issues of the option that has the input's kind, which are more specific.
 */
function withinUnion(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union' || issue.message !== DEFAULT_WORDING) return [issue];
  const [closest] = issue.errors
    .filter((option) => !option.some(isWrongKind))
    .sort((a, b) => a.length - b.length);
  return (
    closest?.flatMap((inner) => withinUnion({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue]
  );
}

/** Returns the node at `path` if it exists, and the origin of the deepest part of the path that does. */
function follow(root: Node, path: Path): { node?: Node; at: Origin } {
  let node = root;
  let { at } = root;
  for (const step of path) {
    const entry = node.kind === 'map' ? node.entries.get(String(step)) : undefined;
    const child = node.kind === 'list' ? node.items[Number(step)] : entry?.node;
    if (!child && step === 0 && node.kind !== 'list') continue;
    if (!child) return { at };
    node = child;
    at = entry?.keyAt ?? child.at;
  }
  return { node, at };
}

function nameOf(path: Path, { what, noun }: MessageSubject): string {
  return path.reduce<string>((owner, step, depth) => {
    if (typeof step === 'number') return `item ${step + 1} of ${owner}`;
    return `${depth === 0 ? `the ${noun} ` : ''}${JSON.stringify(String(step))} of ${owner}`;
  }, what);
}

function sentence(issue: Issue, node: Node | undefined, name: string): string {
  if (issue.message !== DEFAULT_WORDING) {
    const joint = /^(?:must|is|has|needs|takes|cannot|can't|may|should) /.test(issue.message) ? ' ' : ': ';
    return `${name}${joint}${issue.message}${/[.?]$/.test(issue.message) ? '' : '.'}`;
  }
  if (issue.code === 'invalid_key') return `${name} is not a valid name.`;
  const hint = node?.kind === 'scalar' ? didYouMean(node.scalar.text, choicesIn(issue)) : '';
  const isCount = 'origin' in issue && issue.origin === 'array';
  return `${name} must be ${expectation(issue)}${node && !isCount ? `, not ${describeNode(node)}` : ''}.${hint}`;
}

function choicesIn(issue: Issue): string[] {
  if (issue.code === 'invalid_union') return issue.errors.flat().flatMap(choicesIn);
  return issue.code === 'invalid_value' ? issue.values.map(String) : [];
}

const eitherOf = (choices: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(new Set(choices));

function expectation(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      return KINDS[issue.expected] ?? issue.expected;
    case 'invalid_value':
      return eitherOf(issue.values.map((value) => JSON.stringify(value)));
    case 'invalid_union':
      return eitherOf(issue.errors.flat().filter(isWrongKind).map(expectation)) || 'one of the known kinds';
    case 'too_small':
      return bounded(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bounded(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'invalid_format':
      return issue.pattern ? `text that matches ${issue.pattern}` : `a valid ${issue.format}`;
    default:
      return 'a valid value';
  }
}

function bounded(origin: string, relation: string, bound: number | bigint): string {
  const plural = bound === 1 ? '' : 's';
  if (origin === 'string') return `text of ${relation} ${bound} character${plural}`;
  return origin === 'array' ? `a list of ${relation} ${bound} item${plural}` : `${relation} ${bound}`;
}
