import { didYouMean } from '../../input/did-you-mean.js';
import type { StateReference } from '../../template/front-end.js';
import { isUnknownText } from '../../template/unknown.js';
import { report, type CompileContext } from '../model/context.js';
import type { Call, Declaration } from '../model/declarations.js';
import { readDocument, overrideArgument, type StateDocument } from './declarations.js';
import { withoutExcluded } from './exclude.js';
import { findStates, renderState, type FoundState } from './state-files.js';

export interface LoadedStates {
  /** In written order, includes first, with every `extend` and `exclude` applied. */
  readonly declarations: readonly Declaration[];
  /** For each state that was read, the names of the states that it includes. */
  readonly includes: ReadonlyMap<string, readonly string[]>;
}

/** Reads the states and all that they include, depth first. Each file is read once, so includes may form a cycle. */
export async function loadStates(
  states: readonly StateReference[],
  context: CompileContext,
): Promise<LoadedStates> {
  const seen = new Set<string>();
  const includes = new Map<string, string[]>();
  const documents: StateDocument[] = [];

  async function visit(reference: StateReference, from?: FoundState): Promise<void> {
    for (const file of findStates(reference, from, context)) await read(file, reference, from);
  }
  async function read(file: FoundState, reference: StateReference, from?: FoundState): Promise<void> {
    if (from) includes.get(from.sls)?.push(file.sls);
    if (seen.has(file.absolute)) return;
    seen.add(file.absolute);
    includes.set(file.sls, []);
    const rendered = await renderState(file, reference.at, context);
    if (!rendered) return;
    const document = readDocument(rendered.root, rendered.file, context);
    for (const included of document.includes) await visit(included, file);
    documents.push(document);
  }
  for (const state of states) await visit(state);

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
  const { id, at } = extension;
  const base = byId.get(id) ?? namedBy(extension, byId);
  if (!base) {
    if (context.incomplete || isUnknownText(id) || [...byId.keys()].some(isUnknownText)) {
      context.incomplete = true;
      return;
    }
    const hint = didYouMean(id, byId.keys()) || ' Include the state that declares it.';
    report(context, { message: `there is no id "${id}" to extend.${hint}`, at });
    return;
  }
  const calls = [...base.calls];
  for (const change of extension.calls) {
    const ofModule = calls.filter(({ module }) => module === change.module);
    const call = ofModule.find((other) => other.function === change.function) ?? ofModule[0];
    if (call) calls[calls.indexOf(call)] = extendCall(call, change);
    else calls.push(change);
  }
  byId.set(base.id, { ...base, calls });
}

/** An `extend` may give a step's name in place of its id. */
function namedBy({ id, calls }: Declaration, byId: Map<string, Declaration>): Declaration | undefined {
  const isNamed = ({ module, args }: Call): boolean => {
    const node = args.get('name')?.node;
    return node?.kind === 'scalar' && node.scalar.text === id && calls.some((call) => call.module === module);
  };
  return [...byId.values()].find((declaration) => declaration.calls.some(isNamed));
}

function extendCall(call: Call, change: Call): Call {
  const args = new Map(call.args);
  if (change.args.has('name')) args.delete('names');
  for (const [key, argument] of change.args) overrideArgument(args, key, argument);
  const renamed = change.function !== undefined && change.function !== call.function;
  return { ...(renamed ? change : call), args, mayHaveMore: call.mayHaveMore || change.mayHaveMore };
}
