import { posix } from 'node:path';
import { didYouMean } from '../source/nearest.js';
import type { Node } from '../source/node.js';
import type { Origin } from '../source/problem.js';
import type { Renderer } from '../template/renderer.js';
import { isUnknownText } from '../template/unknown.js';
import { report, reportDefinite, reportThrown, type Pass, type Project } from './pass.js';
import { pathInTree, type Located } from './tree.js';

/** A state as the top file, an `include` or `--state` names it. */
export interface StateReference {
  readonly name: string;
  readonly at?: Origin;
}

export interface StateFile extends Located {
  /** The state's dotted name. */
  readonly sls: string;
  readonly renderer: Renderer;
}

const SALT_SUFFIX = '.sls';

const suffixesOf = ({ renderers }: Project): string[] =>
  [...renderers.values()].flatMap(({ stateSuffixes }) => stateSuffixes);

const slsOf = (inTree: string): string =>
  inTree
    .replace(/\.[^./]+$/, '')
    .replace(/\/init$/, '')
    .replaceAll('/', '.');

/** The file, if a renderer reads files of its kind as states. */
export function stateFileAt(inTree: string, { tree, renderers }: Project): StateFile | undefined {
  const suffix = posix.extname(inTree);
  const renderer = [...renderers.values()].find(({ stateSuffixes }) => stateSuffixes.includes(suffix));
  const located = renderer && tree.find(inTree);
  return located && { ...located, sls: slsOf(inTree), renderer };
}

/** `x.yaml` goes before `x/init.yaml`, and an earlier root before both. */
export function locateState(stem: string, project: Project): StateFile | undefined {
  const found = [stem, `${stem}/init`]
    .flatMap((base) => suffixesOf(project).map((suffix) => stateFileAt(base + suffix, project)))
    .filter((file) => file !== undefined);
  return found.sort((a, b) => a.rootIndex - b.rootIndex)[0];
}

/** Finds a state, or says why not. A leading dot is the folder of `from`, and each further one goes up. */
export function findState(
  { name, at }: StateReference,
  from: Located | undefined,
  pass: Pass,
): StateFile | undefined {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/s.exec(name) ?? [];
  const folder = from && dots ? posix.dirname(from.inTree) + '/..'.repeat(dots.length - 1) : '.';
  const wellFormed = /^[^./\\]+(?:[./][^./\\]+)*$/.test(rest) && (from !== undefined || dots === '');
  const stem = wellFormed ? pathInTree(folder, rest.replaceAll('.', '/')) : undefined;
  const file = stem === undefined || isUnknownText(name) ? undefined : locateState(stem, pass);
  if (file) return file;

  pass.incomplete = true;
  const malformed = `"${name}" does not name a state inside the states folder. Write it as in nginx.tls.`;
  reportDefinite(pass, at, stem === undefined ? malformed : whyAbsent(name, stem, pass));
  return undefined;
}

/** Says that a file is in Salt's own format, if it is there. */
export function saltOnly(stem: string, { tree }: Project): string | undefined {
  const file = tree.find(stem + SALT_SUFFIX) ?? tree.find(`${stem}/init${SALT_SUFFIX}`);
  return file && `${file.shown} is a Salt state file, and .sls files are not supported. Write it as .yaml.`;
}

function whyAbsent(name: string, stem: string, project: Project): string {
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
  const where = `${stem}.yaml nor ${stem}/init.yaml is in ${project.tree.shownRoots.join(' or ')}`;
  return saltOnly(stem, project) ?? `there is no state "${name}": neither ${where}.${hint}`;
}

/** `at` is where the file was asked for. */
export async function renderState(
  file: StateFile,
  at: Origin | undefined,
  pass: Pass,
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
