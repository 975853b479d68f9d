import { posix } from 'node:path';
import { didYouMean } from '../../input/did-you-mean.js';
import type { Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { globMatcher } from '../../python/fnmatch.js';
import { isUnknownText } from '../../template/unknown.js';
import {
  report,
  reportDefinite,
  reportThrown,
  type CompileContext,
  type CompileInputs,
} from '../model/context.js';
import type { StateReference, StateFile } from '../model/declarations.js';
import { pathInTree, type Located } from '../tree/tree.js';

const suffixesOf = ({ renderers }: CompileInputs): string[] =>
  [...renderers.values()].flatMap(({ stateSuffixes }) => stateSuffixes);

const slsOf = (inTree: string): string =>
  inTree
    .replace(/\.[^./]+$/, '')
    .replace(/\/init$/, '')
    .replaceAll('/', '.');

/** The file, if a renderer reads files of its kind as states. */
export function stateFileAt(inTree: string, { tree, renderers }: CompileInputs): StateFile | undefined {
  const suffix = posix.extname(inTree);
  const renderer = [...renderers.values()].find(({ stateSuffixes }) => stateSuffixes.includes(suffix));
  const located = renderer && tree.find(inTree);
  return located && { ...located, sls: slsOf(inTree), renderer };
}

/** An earlier root goes first. In one, Salt's files go before the YAML data beside them, and `x` before `x/init`. */
export function locateState(stem: string, project: CompileInputs): StateFile | undefined {
  const found = [...project.renderers.values()]
    .flatMap(({ stateSuffixes }) =>
      [stem, `${stem}/init`].flatMap((base) => stateSuffixes.map((suffix) => base + suffix)),
    )
    .flatMap((path) => stateFileAt(path, project) ?? []);
  return found.sort((a, b) => a.rootIndex - b.rootIndex)[0];
}

/** As `findState`, except that a glob stands for the .sls states that it matches, in name order. */
export function findStates(
  reference: StateReference,
  from: Located | undefined,
  pass: CompileContext,
): StateFile[] {
  const stem = isUnknownText(reference.name) ? undefined : stemOf(reference.name, from);
  const isWanted = globMatcher(stem?.replaceAll('/', '.') ?? '');
  const paths = isWanted
    ? pass.tree.list().filter((path) => path.endsWith('.sls') && isWanted(slsOf(path)))
    : [];
  const names = [...new Set(paths.map(slsOf))].filter((name) => name !== 'top').sort();
  const references = names.length > 0 ? names.map((name) => ({ ...reference, name })) : [reference];
  return references.flatMap((one) => findState(one, from, pass) ?? []);
}

/** A leading dot is the folder of `from`, and each further one goes up. */
function stemOf(name: string, from: Located | undefined): string | undefined {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/s.exec(name) ?? [];
  const folder = from && dots ? posix.dirname(from.inTree) + '/..'.repeat(dots.length - 1) : '.';
  const isName = /^[^./\\]+(?:[./][^./\\]+)*$/.test(rest);
  const wellFormed = dots === '' ? isName : from !== undefined && (isName || rest === '');
  return wellFormed ? pathInTree(folder, rest.replaceAll('.', '/')) : undefined;
}

/** Finds a state, or says why not. */
function findState(
  { name, at }: StateReference,
  from: Located | undefined,
  pass: CompileContext,
): StateFile | undefined {
  const stem = stemOf(name, from);
  const file = stem === undefined || isUnknownText(name) ? undefined : locateState(stem, pass);
  if (file) return file;

  pass.incomplete = true;
  const malformed = `"${name}" does not name a state inside the states folder. Write it as in nginx.tls.`;
  reportDefinite(pass, at, stem === undefined ? malformed : whyAbsent(name, stem, pass));
  return undefined;
}

function whyAbsent(name: string, stem: string, project: CompileInputs): string {
  const suffixes = suffixesOf(project);
  const states = project.tree
    .list()
    .filter((path) => suffixes.includes(posix.extname(path)))
    .map(slsOf);
  const bare = slsOf(name);
  const hint =
    suffixes.includes(posix.extname(name)) && states.includes(bare)
      ? ` Did you mean "${bare}"?`
      : didYouMean(stem.replaceAll('/', '.'), states);
  const suffix = project.tree.list().some((path) => path.endsWith('.sls')) ? '.sls' : '.yaml';
  const where = `${stem}${suffix} nor ${stem}/init${suffix} is in ${project.tree.shownRoots.join(' or ')}`;
  return `there is no state "${name}": neither ${where}.${hint}`;
}

/** `at` is where the file was asked for. */
export async function renderState(
  file: StateFile,
  at: Origin | undefined,
  pass: CompileContext,
): Promise<Node | undefined> {
  pass.filesRead.set(file.shown, 'state');
  let node: Node | undefined;
  try {
    const { output, findings } = await file.renderer.renderData(pass.tree.readState(file), pass.scope);
    for (const finding of findings) report(pass, finding);
    pass.incomplete ||= findings.length > 0;
    pass.misrendered ||= findings.length > 0;
    node = output;
  } catch (error) {
    reportThrown(pass, error, at);
  }
  if (!node) pass.incomplete = pass.unrendered = true;
  return node;
}
