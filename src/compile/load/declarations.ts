import type { Entry, Node } from '../../input/node.js';
import { isShared, share } from '../../input/shared-nodes.js';
import type { StateReference } from '../../template/front-end.js';
import { isUnknownNode, isUnknownText } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import type { StateFile, Argument, Call, Declaration } from '../model/declarations.js';
import { Memo } from '../model/memo.js';
import { readExclusions, type Exclusion } from './exclude.js';
import { entriesOf, isNull, reportWrongShape, joinLists } from './expect-node.js';
import { isRequisiteKey } from './requisite-keys.js';
import { stateReferences } from './state-references.js';

/** The top-level parts of a rendered state file. */
export interface StateDocument {
  readonly includes: readonly StateReference[];
  readonly declarations: readonly Declaration[];
  readonly extensions: readonly Declaration[];
  readonly exclusions: readonly Exclusion[];
}

export function readDocument(root: Node, file: StateFile, context: CompileContext): StateDocument {
  let includes: StateReference[] = [];
  let extensions: Declaration[] = [];
  let exclusions: Exclusion[] = [];
  const declarations: Declaration[] = [];
  const entries = entriesOf(root, 'a state file must be a map of ids to state functions', context);
  for (const [key, entry] of entries) {
    if (key === 'include')
      includes = stateReferences(entry.node, '"include" must list the names of states', context);
    else if (key === 'exclude' && entry.node.kind !== 'map')
      exclusions = readExclusions(entry.node, file, context);
    else if (key === 'extend') {
      const extended = entriesOf(entry.node, '"extend" must be a map of ids', context);
      extensions = [...extended].map(([id, body]) => readDeclaration(id, body, file, context));
    } else {
      const declaration = readDeclaration(key, entry, file, context);
      declarations.push(file.instance ? { ...declaration, id: `${file.instance.name}/${key}` } : declaration);
    }
  }
  return { includes, declarations, extensions, exclusions };
}

const callsByBody = new Memo<Node, Call[]>();

function readDeclaration(id: string, entry: Entry, file: StateFile, context: CompileContext): Declaration {
  const { keyAt: at, node } = entry;
  if (id === '') reportDefinite(context, at, 'this id is empty.');
  // The calls depend on `inTree` too, since a file has two of those when one states root lies inside another.
  const calls = callsByBody.of(node, file.inTree, context, () => {
    const read = readCalls(id, entry, file, context);
    if (isShared(node)) for (const { args } of read) share(args);
    return read;
  });
  return { id, at, file, calls };
}

function readCalls(id: string, { keyAt, node }: Entry, file: StateFile, context: CompileContext): Call[] {
  if (node.kind === 'map' && node.entries.size > 0) {
    const calls: Call[] = [];
    for (const [key, entry] of node.entries) {
      const message = file.frontEnd.whyIgnored(entry.node, key);
      if (message === undefined) calls.push(readCall(key, entry, file, context));
      else context.warnings.push({ message, at: entry.keyAt });
    }
    return calls;
  }
  if (node.kind === 'scalar' && /^\w+\.\w+$/.test(node.scalar.text)) {
    const { text: name } = node.scalar;
    return [{ name, ...splitName(name), at: node.at, args: new Map(), mayHaveMore: false }];
  }
  const meant = /^(?:includes?|extends?)$/i.test(id)
    ? ` (did you mean "${id.toLowerCase().replace(/s$/, '')}"?)`
    : '';
  const rule = `the id "${id}"${meant} must have a state function indented under it, such as "file.managed:"`;
  reportWrongShape({ ...node, at: keyAt }, rule, context);
  return [];
}

function splitName(name: string): Pick<Call, 'module' | 'function'> {
  const dot = name.indexOf('.');
  return dot < 0 ? { module: name } : { module: name.slice(0, dot), function: name.slice(dot + 1) };
}

function readCall(key: string, { keyAt, node }: Entry, file: StateFile, context: CompileContext): Call {
  const named = splitName(key);
  const isRead = (item: Node): boolean => {
    const message = file.frontEnd.whyIgnored(item);
    if (message !== undefined) context.warnings.push({ message, at: item.at });
    return message === undefined;
  };
  const items = node.kind === 'list' ? node.items.filter(isRead) : [node];
  // In the form `pkg: [installed, ...]`, the function's name stands among the arguments.
  const word =
    named.function === undefined ? items.find((item) => item.kind === 'scalar' && !isNull(item)) : undefined;
  const written = word ? items.filter((item) => item !== word) : items;
  const { args, mayHaveMore } = readArguments(written, key, file, context);
  const called = word?.kind === 'scalar' ? word.scalar.text : undefined;
  return {
    name: called === undefined ? key : `${key}.${called}`,
    module: named.module,
    function: called ?? named.function,
    at: keyAt,
    args,
    mayHaveMore,
  };
}

/**
 * Reads a list of `key: value` maps. An argument that is given twice keeps its last value, unless it is a requisite,
 * for which the front end decides. `owner` names the call in messages.
 */
export function readArguments(
  items: readonly Node[],
  owner: string,
  file: StateFile,
  context: CompileContext,
): Pick<Call, 'args' | 'mayHaveMore'> {
  const args = new Map<string, Argument>();
  let mayHaveMore = false;
  for (const item of items) {
    mayHaveMore ||= isUnknownNode(item);
    if (item.kind !== 'map' && !isNull(item) && !isUnknownNode(item)) {
      reportWrongShape(item, `an argument of ${owner} is written as "key: value"`, context);
      mayHaveMore = true;
    }
    if (item.kind !== 'map') continue;
    for (const [key, { keyAt, node }] of item.entries) {
      if (isUnknownText(key)) {
        mayHaveMore = true;
        continue;
      }
      const earlier = isRequisiteKey(key) ? args.get(key) : undefined;
      const merged = earlier && file.frontEnd.mergeRequisite(key, earlier, { keyAt, node });
      if (merged?.warning) context.warnings.push(merged.warning);
      args.set(key, { keyAt, node: merged?.node ?? node, file });
    }
  }
  return { args, mayHaveMore };
}

/** Overrides an argument for `extend` or an item of `names`. A requisite is appended to, in Salt's files too. */
export function overrideArgument(args: Map<string, Argument>, key: string, argument: Argument): void {
  const earlier = isRequisiteKey(key) ? args.get(key) : undefined;
  args.set(key, earlier ? { ...argument, node: joinLists(earlier.node, argument.node) } : argument);
}
