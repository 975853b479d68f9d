import type { Entry, Node } from '../../input/node.js';
import { isShared, share } from '../../input/shared-nodes.js';
import { isUnknownNode, isUnknownText } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import type { StateFile, StateReference, Argument, Call, Declaration } from '../model/declarations.js';
import { readExclusions, type Exclusion } from './exclude.js';
import { entriesOf, isNull, itemsOf, reportWrongShape, stateReferences } from './expect-node.js';
import { Memo } from './memo.js';
import { isRequisiteKey } from './requisite-keys.js';

/** What a state file says, whichever renderer read it. */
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
  for (const [key, entry] of entriesOf(
    root,
    'a state file must be a map of ids to state functions',
    context,
  )) {
    if (key === 'include')
      includes = stateReferences(entry.node, '"include" must list the names of states', context);
    else if (key === 'exclude' && entry.node.kind !== 'map') exclusions = readExclusions(entry.node, context);
    else if (key === 'extend') {
      const extended = entriesOf(entry.node, '"extend" must be a map of ids', context);
      extensions = [...extended].map(([id, body]) => readDeclaration(id, body, file, context));
    } else declarations.push(readDeclaration(key, entry, file, context));
  }
  return { includes, declarations, extensions, exclusions };
}

const callsByBody = new Memo<Node, { readonly inTree: string; readonly calls: readonly Call[] }>();

function readDeclaration(id: string, entry: Entry, file: StateFile, context: CompileContext): Declaration {
  const { keyAt: at, node } = entry;
  if (id === '') reportDefinite(context, at, 'this id is empty.');
  const known =
    isShared(node) &&
    callsByBody.of(node, context, () => {
      const calls = readCalls(id, entry, file, context);
      for (const { args } of calls) share(args);
      return { inTree: file.inTree, calls };
    });
  // Where one states root lies in another, a file has two names.
  const calls = known && known.inTree === file.inTree ? known.calls : readCalls(id, entry, file, context);
  return { id, at, file, calls };
}

function readCalls(id: string, { keyAt, node }: Entry, file: StateFile, context: CompileContext): Call[] {
  if (node.kind === 'map' && node.entries.size > 0) {
    const calls: Call[] = [];
    for (const [key, entry] of node.entries) calls.push(readCall(key, entry, file, context));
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
  const items = node.kind === 'list' ? node.items : [node];
  // Salt's `pkg: [installed, ...]` has the function among the arguments.
  const word =
    named.function === undefined ? items.find((item) => item.kind === 'scalar' && !isNull(item)) : undefined;
  const { args, mayHaveMore } = readArguments(
    word ? items.filter((item) => item !== word) : items,
    key,
    file,
    context,
  );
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

/** Each item is a map of arguments. One that is given twice keeps its last value, as in Salt. */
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
      if (isUnknownText(key)) mayHaveMore = true;
      else if (file.renderer.dialect) replaceArgument(args, key, { keyAt, node, file }, context);
      else setArgument(args, key, { keyAt, node, file });
    }
  }
  return { args, mayHaveMore };
}

/** Salt keeps only the last, even of a requisite, which is rarely what was meant. */
function replaceArgument(
  args: Map<string, Argument>,
  key: string,
  argument: Argument,
  context: CompileContext,
): void {
  const at = isRequisiteKey(key) ? args.get(key)?.keyAt : undefined;
  if (at)
    context.warnings.push({
      message: `"${key}" is given again further down, so this one is ignored, as in Salt. Join the two.`,
      at,
    });
  args.set(key, argument);
}

/** A requisite is appended to what is there, and any other argument replaces it. */
export function setArgument(args: Map<string, Argument>, key: string, argument: Argument): void {
  const earlier = isRequisiteKey(key) ? args.get(key)?.node : undefined;
  const items = earlier && [...itemsOf(earlier), ...itemsOf(argument.node)];
  args.set(key, items ? { ...argument, node: { kind: 'list', at: argument.node.at, items } } : argument);
}
