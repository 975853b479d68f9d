import { posix } from 'node:path';
import { didYouMean } from '../../input/did-you-mean.js';
import type { Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { globMatcher } from '../../python/fnmatch.js';
import type { StateReference } from '../../template/front-end.js';
import type { Header } from '../../template/header.js';
import type { Finding, Renderer, TemplateFile } from '../../template/renderer.js';
import { isUnknownText } from '../../template/unknown.js';
import {
  report,
  reportDefinite,
  reportThrown,
  type CompileContext,
  type CompileInputs,
} from '../model/context.js';
import type { StateFile } from '../model/declarations.js';
import { scopeIn } from '../model/instances.js';
import { pathInTree, type LocatedFile } from '../tree/tree.js';
import { refuseAnsible } from './foreign-files.js';
import { frontEndOf } from './native-front-end.js';

/** A state file that is not rendered yet, so that its front end need not be loaded. */
export interface FoundState extends Omit<StateFile, 'frontEnd'> {
  readonly renderer: Renderer;
}

const suffixesOf = ({ renderers }: CompileInputs): string[] =>
  [...renderers.values()].flatMap(({ stateSuffixes }) => stateSuffixes);

const slsOf = (inTree: string): string =>
  inTree
    .replace(/\.[^./]+$/, '')
    .replace(/\/init$/, '')
    .replaceAll('/', '.');

/** Returns the file at `inTree`, if it exists and has the suffix of a state file. */
export function stateFileAt(inTree: string, { tree, renderers }: CompileInputs): FoundState | undefined {
  const suffix = posix.extname(inTree);
  const renderer = [...renderers.values()].find(({ stateSuffixes }) => stateSuffixes.includes(suffix));
  const located = renderer && tree.find(inTree);
  return located && { ...located, sls: slsOf(inTree), renderer };
}

/**
 * Finds the file of a state. An earlier root wins. Within one root, an .sls file wins over YAML and JSON, which in a
 * Salt tree are data, and then `x` wins over `x/init`.
 */
export function locateState(stem: string, inputs: CompileInputs): FoundState | undefined {
  const found = [...inputs.renderers.values()]
    .flatMap(({ stateSuffixes }) =>
      [stem, `${stem}/init`].flatMap((base) => stateSuffixes.map((suffix) => base + suffix)),
    )
    .flatMap((path) => stateFileAt(path, inputs) ?? []);
  return found.sort((a, b) => a.rootIndex - b.rootIndex)[0];
}

/** The name may come from a host, so it is checked like any other before it becomes a path. */
export function isInTree(sls: string, inputs: CompileInputs): boolean {
  const stem = stemOf(sls, undefined);
  return stem !== undefined && locateState(stem, inputs) !== undefined;
}

/** Finds the files that a reference names. A glob matches .sls states only, in name order. */
export function findStates(
  reference: StateReference,
  from: LocatedFile | undefined,
  context: CompileContext,
): FoundState[] {
  const stem = isUnknownText(reference.name) ? undefined : stemOf(reference.name, from);
  const isWanted = globMatcher(stem?.replaceAll('/', '.') ?? '');
  const paths = isWanted
    ? context.tree.list().filter((path) => path.endsWith('.sls') && isWanted(slsOf(path)))
    : [];
  const names = [...new Set(paths.map(slsOf))].filter((name) => name !== 'top').sort();
  const references = names.length > 0 ? names.map((name) => ({ ...reference, name })) : [reference];
  return references.flatMap((one) => findState(one, from, context) ?? []);
}

/**
 * Turns a state's name into a path without a suffix, or undefined if the name is malformed. A leading dot means the
 * folder of `from`, and each further dot goes up one folder.
 */
function stemOf(name: string, from: LocatedFile | undefined): string | undefined {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/s.exec(name) ?? [];
  const folder = from && dots ? posix.dirname(from.inTree) + '/..'.repeat(dots.length - 1) : '.';
  const isName = /^[^./\\]+(?:[./][^./\\]+)*$/.test(rest);
  const wellFormed = dots === '' ? isName : from !== undefined && (isName || rest === '');
  return wellFormed ? pathInTree(folder, rest.replaceAll('.', '/')) : undefined;
}

/** Finds one state's file, or reports why there is none. */
function findState(
  { name, at }: StateReference,
  from: LocatedFile | undefined,
  context: CompileContext,
): FoundState | undefined {
  const stem = stemOf(name, from);
  const file = stem === undefined || isUnknownText(name) ? undefined : locateState(stem, context);
  if (file) return file;

  context.incomplete = true;
  const malformed = `"${name}" does not name a state inside the states folder. Write it as in nginx.tls.`;
  reportDefinite(context, at, stem === undefined ? malformed : whyAbsent(name, stem, context));
  return undefined;
}

function whyAbsent(name: string, stem: string, inputs: CompileInputs): string {
  const suffixes = suffixesOf(inputs);
  const states = inputs.tree
    .list()
    .filter((path) => suffixes.includes(posix.extname(path)))
    .map(slsOf);
  const bare = slsOf(name);
  const hint =
    suffixes.includes(posix.extname(name)) && states.includes(bare)
      ? ` Did you mean "${bare}"?`
      : didYouMean(stem.replaceAll('/', '.'), states);
  const suffix = inputs.tree.list().some((path) => path.endsWith('.sls')) ? '.sls' : '.yaml';
  const where = `${stem}${suffix} nor ${stem}/init${suffix} is in ${inputs.tree.shownRoots.join(' or ')}`;
  return `there is no state "${name}": neither ${where}.${hint}`;
}

/** A state file's text without its header, and the header if it has one. */
interface StateText {
  readonly body: TemplateFile;
  readonly header?: Header;
}

const stateTexts = new WeakMap<TemplateFile, StateText>();

/** Reads a state file, or reports why it cannot be used. `at` is the line that named the state. */
export function readStateText(
  file: FoundState,
  at: Origin | undefined,
  context: CompileContext,
): StateText | undefined {
  context.filesRead.set(file.shown, 'state');
  try {
    const whole = context.tree.readState(file);
    let text = stateTexts.get(whole);
    if (!text) {
      refuseAnsible(whole);
      const isModule = (name: string): boolean =>
        [...context.registry.keys()].some((key) => key.startsWith(`${name}.`));
      const header = file.renderer.headerOf?.(whole, isModule);
      stateTexts.set(whole, (text = { header, body: header?.body ?? whole }));
    }
    return text;
  } catch (error) {
    reportThrown(context, error, at);
    context.incomplete = context.unrendered = true;
    return undefined;
  }
}

/** Renders a state file and loads its front end. `at` is the line that named the state, for when it cannot be read. */
export async function renderState(
  file: FoundState,
  at: Origin | undefined,
  context: CompileContext,
  isIrrelevant?: (finding: Finding, root: Node) => boolean,
): Promise<{ root: Node; file: StateFile } | undefined> {
  const text = readStateText(file, at, context);
  if (!text) return undefined;
  let node: Node | undefined;
  try {
    const { output, findings: all } = await file.renderer.renderData(text.body, scopeIn(file, context.scope));
    const findings = output && isIrrelevant ? all.filter((finding) => !isIrrelevant(finding, output)) : all;
    for (const finding of findings) report(context, finding);
    context.incomplete ||= findings.length > 0;
    context.misrendered ||= findings.length > 0;
    node = output;
  } catch (error) {
    reportThrown(context, error, at);
  }
  if (!node) context.incomplete = context.unrendered = true;
  return node && { root: node, file: { ...file, frontEnd: await frontEndOf(file.renderer) } };
}
