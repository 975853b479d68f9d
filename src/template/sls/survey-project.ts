// Reads the text of a Salt tree's files for what tssh lacks, so that branches and files that no host takes are covered.
import { InputError, type Problem } from '../../input/problem.js';
import { linesOf } from '../../input/yaml/yaml.js';
import { adaptArguments } from '../../salt/arguments.js';
import { withoutAlias } from '../../salt/calls.js';
import { functionNames } from '../../salt/functions/index.js';
import { grainsIn, isPythonModule, readPythonModule, type PythonModule } from '../../salt/python-modules.js';
import type { SaltSetup } from '../../salt/setup.js';
import type { SaltProject, TreeReport } from '../front-end.js';
import type { Finding, TemplateFile, TemplateTree } from '../renderer.js';
import type { FileSurvey } from './survey.js';

/** A file that was not rendered is taken for Jinja if its name or its text matches one of these. */
const JINJA_NAME = /\.(?:sls|jinja2?|j2)$/;
const JINJA_TEXT = /\{[{%][^\n]*\b(?:salt|pillar|grains)[.[]/;
/** Formulas keep example pillars among their states. Their keys are no state functions. */
const PILLAR_FOLDER = /(?:^|\/)pillars?\//;

export interface Surveyor {
  readonly survey: (file: TemplateFile) => FileSurvey;
  readonly setup: SaltSetup;
}

/** Surveys the files that Jinja has rendered and, with `wholeTree`, every other file that looks like Jinja. */
export function surveyProject(
  project: SaltProject,
  filesRead: TreeReport['filesRead'],
  { survey, setup }: Surveyor,
): { findings: Finding[]; warnings: Problem[]; modules: PythonModule[] } {
  const modules = project.states
    .list()
    .filter(isPythonModule)
    .flatMap((path) => {
      const file = readIfText(project.states, path);
      return file ? [readPythonModule(path, file)] : [];
    });
  const findings: Finding[] = [];
  const warnings = modules.flatMap((module) => replacedBuiltIns(module, project, setup));
  const grains = new Set(
    modules.flatMap(({ features }) =>
      features.filter(({ kind }) => kind === 'grain').map(({ name }) => name),
    ),
  );
  for (const plugin of setup.plugins ?? []) for (const name of plugin.grains.keys()) grains.delete(name);

  for (const tree of project.pillar ? [project.states, project.pillar] : [project.states]) {
    for (const path of tree.list()) {
      const role = filesRead.get(tree.shownPathOf(path) ?? '');
      const wasRendered = role === 'import' || (role === 'state' && path.endsWith('.sls'));
      const file = wasRendered || project.wholeTree ? readIfText(tree, path) : undefined;
      if (!file) continue;
      const isJinja = wasRendered || JINJA_NAME.test(path);
      if (!isJinja && (/\.(?:md|rst|example)$/.test(path) || !JINJA_TEXT.test(file.text))) continue;
      const surveyed = survey(file);
      // A syntax error means nothing in a file that may not be Jinja at all.
      findings.push(...surveyed.findings.filter(({ unsupported }) => isJinja || unsupported));
      if (grains.size > 0) findings.push(...grainUses(file, grains));
      const mayBeState = tree === project.states && path !== 'top.sls';
      const isState =
        role === 'state' ||
        (!project.isPillar(file.path) && !PILLAR_FOLDER.test(path) && looksLikeState(surveyed, project));
      for (const call of mayBeState && isState ? surveyed.calls : []) {
        const { lacking, ignored } = checkCall(call, project);
        findings.push(...lacking);
        warnings.push(...ignored);
      }
    }
  }
  return { findings, warnings, modules };
}

/** An .sls file may be plain data, in which a key with a list of words under it looks like a call too. */
const looksLikeState = ({ calls }: FileSurvey, project: SaltProject): boolean =>
  calls.some(({ name, args }) => args.size > 0 || project.findFunction(name));

function grainUses({ path, text }: TemplateFile, grains: ReadonlySet<string>): Finding[] {
  const locate = linesOf(path, text);
  return text.split('\n').flatMap((line, index) =>
    grainsIn(line)
      .filter((name) => grains.has(name))
      .map((name): Finding => ({
        message: `the grain "${name}" comes from a Python module.`,
        at: locate(index + 1),
        unsupported: { kind: 'grain', name },
      })),
  );
}

/** Under Salt, a tree's module replaces the built-in function of the same name. Nothing else would show that it no longer does. */
function replacedBuiltIns(
  { file, features }: PythonModule,
  project: SaltProject,
  { plugins = [] }: SaltSetup,
): Problem[] {
  const names = features
    .filter(({ kind, name }) =>
      kind === 'template function'
        ? functionNames().has(name) && !plugins.some(({ functions }) => functions.has(name))
        : kind === 'state function' && project.findFunction(name)?.isBuiltIn,
    )
    .map(({ name }) => name);
  const message = `${file} defines ${names.join(', ')}, and tssh uses its own instead. Check that they do the same.`;
  return names.length > 0 ? [{ message }] : [];
}

function readIfText(tree: TemplateTree, path: string): TemplateFile | undefined {
  try {
    return tree.find(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function checkCall(
  { id, name: written, at, args }: FileSurvey['calls'][number],
  project: SaltProject,
): { lacking: Finding[]; ignored: Problem[] } {
  const name = withoutAlias(written);
  const found = project.findFunction(name);
  if (!found) {
    const message = `there is no state function "${name}".`;
    return { lacking: [{ message, at, unsupported: { kind: 'state function', name } }], ignored: [] };
  }
  const given = args.get('name')?.node;
  const step = { function: name, name: given?.kind === 'scalar' ? given.scalar.text : id, at };
  return adaptArguments({ ...step, definition: found.definition }, args, (key) =>
    found.argumentNames.includes(key),
  );
}
