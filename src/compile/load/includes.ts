import { didYouMean } from '../../input/did-you-mean.js';
import { formatCount, LIMITS } from '../../input/limits.js';
import type { StateReference } from '../../template/front-end.js';
import { isUnknownText } from '../../template/unknown.js';
import { report, type CompileContext } from '../model/context.js';
import type { Argument, Call, Declaration, RequisiteItem, StateFile } from '../model/declarations.js';
import { enclosingNames, idsMeantBy, instanceKey, writtenId } from '../model/instances.js';
import { readDocument, overrideArgument, type StateDocument } from './declarations.js';
import { withoutExcluded } from './exclude.js';
import { itemsOf } from './expect-node.js';
import { bindParams } from './params.js';
import { isRequisiteKey } from './requisite-keys.js';
import { findStates, readStateText, renderState, type FoundState } from './state-files.js';
import { StateUses, type Inclusion } from './state-uses.js';

export interface LoadedStates {
  /** In written order, includes first, with every `extend` and `exclude` applied. */
  readonly declarations: readonly Declaration[];
  /** For each state that was read, the names of the states that it includes. An instance goes by its `instanceKey`. */
  readonly includes: ReadonlyMap<string, readonly string[]>;
}

const keyOf = ({ instance, sls }: FoundState): string => (instance ? instanceKey(instance.name) : sls);

/**
 * Reads the states and all that they include, depth first. A file is read once for each instance, and once for all its
 * uses without `as`, so those may form a cycle. `around` wraps the reading of each file, with its includes.
 */
export async function loadStates(
  states: readonly StateReference[],
  context: CompileContext,
  around = (_: FoundState, read: () => Promise<void>): Promise<unknown> => read(),
): Promise<LoadedStates> {
  const uses = new StateUses(context);
  const includes = new Map<string, string[]>();
  const documents: StateDocument[] = [];
  let idsOfInstances = 0;

  async function visit(reference: StateReference, parent?: Inclusion): Promise<void> {
    if (uses.isRefused) return;
    for (const file of findStates(reference, parent?.file, context))
      await around(file, () => read(file, reference, parent));
  }
  async function read(found: FoundState, reference: StateReference, parent?: Inclusion): Promise<void> {
    const { at } = reference;
    const text = readStateText(found, at, context);
    const params =
      text && (text.header ?? reference.with) && bindParams(text.header, reference, found.sls, context);
    const instance = uses.instanceOf(reference, parent);
    const file = params || instance ? { ...found, params, instance } : found;
    const inclusion = { file, at, parent };
    if (parent) includes.get(keyOf(parent.file))?.push(keyOf(file));
    if (!uses.admit(inclusion)) return;
    includes.set(keyOf(file), []);
    const rendered = text && (await renderState(file, at, context));
    if (!rendered) return;
    const document = readDocument(rendered.root, rendered.file, context);
    if (instance && (idsOfInstances += document.declarations.length) > LIMITS.steps)
      uses.refuse(at, `this host has more than ${formatCount(LIMITS.steps)} steps, which is the limit.`);
    for (const included of document.includes) await visit(included, inclusion);
    documents.push(document);
  }
  for (const state of states) await visit(state);
  if (uses.isRefused) return { declarations: [], includes };

  const byId = indexById(documents, context);
  for (const extension of documents.flatMap(({ extensions }) => extensions)) extend(byId, extension, context);
  const exclusions = documents.flatMap((document) => document.exclusions);
  return { declarations: withoutExcluded([...byId.values()], exclusions), includes };
}

function indexById(documents: readonly StateDocument[], context: CompileContext): Map<string, Declaration> {
  const byId = new Map<string, Declaration>();
  for (const declaration of documents.flatMap(({ declarations }) => declarations)) {
    const { id, at } = declaration;
    const first = byId.get(id)?.at;
    if (first) {
      const message = `the id "${id}" is a duplicate: it is already declared at ${first.file}:${first.line}. Rename one, or change the first with "extend".`;
      report(context, { message, at });
    }
    // A duplicate is still checked and listed, under a key that no id can have.
    byId.set(first ? `\0${byId.size}` : id, declaration);
  }
  return byId;
}

function extend(byId: Map<string, Declaration>, extension: Declaration, context: CompileContext): void {
  const { id, at, file } = extension;
  const fullId = idsMeantBy(id, file.instance?.name).find((meant) => byId.has(meant));
  const base = fullId === undefined ? namedBy(extension, byId) : byId.get(fullId);
  if (!base) {
    if (context.incomplete || isUnknownText(id) || [...byId.keys()].some(isUnknownText)) {
      context.incomplete = true;
      return;
    }
    const inInstance = [...byId.values()].find((other) => writtenId(other.id, other.file) === id);
    const hint =
      (inInstance ? ` Did you mean "${inInstance.id}"?` : didYouMean(id, byId.keys())) ||
      ' Include the state that declares it.';
    report(context, { message: `there is no id "${id}" to extend.${hint}`, at });
    return;
  }
  const calls = [...base.calls];
  for (const written of extension.calls) {
    const args = new Map(
      [...written.args].map(([key, argument]) => [key, movedFrom(file, base, key, argument)]),
    );
    const change = { ...written, args };
    const ofModule = calls.filter(({ module }) => module === change.module);
    const call = ofModule.find((other) => other.function === change.function) ?? ofModule[0];
    if (call) calls[calls.indexOf(call)] = extendCall(call, change);
    else calls.push(change);
  }
  byId.set(base.id, { ...base, calls });
}

/** An argument of an `extend` keeps the parameters and the instance of the file in which it is written. */
function movedFrom(file: StateFile, base: Declaration, key: string, argument: Argument): Argument {
  const writtenIn = file.instance?.name ?? '';
  if (!isRequisiteKey(key) || writtenIn === (base.file.instance?.name ?? '')) return { ...argument, file };
  const items = itemsOf(argument.node).map((item): RequisiteItem => ({ ...item, writtenIn }));
  return { ...argument, file, node: { kind: 'list', at: argument.node.at, items } };
}

/** An `extend` may give a step's name in place of its id. */
function namedBy({ id, calls, file }: Declaration, byId: Map<string, Declaration>): Declaration | undefined {
  const isNamed = ({ module, args }: Call): boolean => {
    const node = args.get('name')?.node;
    return node?.kind === 'scalar' && node.scalar.text === id && calls.some((call) => call.module === module);
  };
  const named = [...byId.values()].filter((declaration) => declaration.calls.some(isNamed));
  const near = enclosingNames(file.instance?.name).flatMap((name) =>
    named.filter((declaration) => declaration.id.startsWith(instanceKey(name))),
  );
  return near[0] ?? named[0];
}

function extendCall(call: Call, change: Call): Call {
  const args = new Map(call.args);
  if (change.args.has('name')) args.delete('names');
  for (const [key, argument] of change.args) overrideArgument(args, key, argument);
  const renamed = change.function !== undefined && change.function !== call.function;
  return { ...(renamed ? change : call), args, mayHaveMore: call.mayHaveMore || change.mayHaveMore };
}
