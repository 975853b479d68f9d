import { candidateOf } from '../../salt/candidate.js';
import { asDict, update } from '../../salt/dicts.js';
import { NeedsFacts } from '../../salt/minion.js';
import { readPillar } from '../../salt/pillar.js';
import { dictOfEntries, pythonOfValue } from '../../salt/python-values.js';
import { slsName, slsPathVariables } from '../../salt/sls-names.js';
import { readTop, refuse } from '../../salt/top.js';
import { valueOf, type MapNode, type Node } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { str } from '../../python/index.js';
import type { Secrets } from '../../secrets/index.js';
import { mergeMaps, Scalar, type ValueMap } from '../../input/value.js';
import { followSecrets } from '../follow-secrets.js';
import type { SaltFrontEnd } from '../front-end.js';
import { JinjaError } from '../jinja/index.js';
import type { Rendered, Renderer, Scope, TemplateFile, TemplateTree } from '../renderer.js';
import { holdsUnknown } from '../unknown.js';
import { createDocuments } from './documents.js';
import { createEngines } from './engines.js';
import { Minions } from './minions.js';
import { ownVariables } from './own-variables.js';
import { pipelineOf } from './pipeline.js';
import { SALT_RULES } from './rules.js';
import { stepVariables } from './step-variables.js';
import { surveyFile } from './survey.js';
import { renderJinja } from './templates.js';
import { findUnsupported } from './unsupported.js';

/**
 * Runs `work` and turns its errors into findings. Unlike Handlebars, Jinja does not try both branches of an unknown
 * condition: at the first unknown value it stops with no output, and the file is rendered once the facts are known.
 */
async function attempt<Output>(
  { assumptions }: Scope,
  work: () => Promise<Output>,
): Promise<Rendered<Output>> {
  try {
    return { output: await work(), findings: [] };
  } catch (error) {
    if (error instanceof JinjaError) return { findings: [error.problem] };
    if (error instanceof InputError) return { findings: error.problems };
    if (!(error instanceof NeedsFacts)) throw error;
    assumptions.noteUnknown();
    return { findings: [] };
  }
}

/** Creates Salt's renderer and front end from Jinja, Salt's YAML and Salt's functions. Its caches last for one run. */
export function createSlsRenderer(
  secrets: Secrets | undefined,
): SaltFrontEnd & Pick<Renderer, 'renderText' | 'renderData'> {
  const engineOf = createEngines(secrets?.forRecords);
  const minions = new Minions(engineOf);
  const parse = createDocuments(secrets);

  async function renderSls(
    file: TemplateFile,
    tree: TemplateTree,
    scope: Scope,
    more?: MapNode['entries'],
  ): Promise<Node> {
    const { usesJinja, refusal } = pipelineOf(file);
    if (refusal) throw new InputError('states', refusal);
    if (!usesJinja || !/\{[{%#]/.test(file.text)) return parse(file);
    const inTree = tree.pathOf(file) ?? '';
    const { minion, variables: ofSalt } = minions.of(scope.templateContext);
    const variables = new Map([
      ...ownVariables(file, minion, scope),
      ...ofSalt,
      ...slsPathVariables(inTree, slsName(inTree)),
    ]);
    for (const [name, value] of more ? dictOfEntries(more) : []) variables.set(str(name), value);
    const rendering = await renderJinja(engineOf(file), variables, tree);
    const node = parse(file, rendering);
    // YAML may change a secret that was printed into it: it reads escapes, and ends a value at " #".
    if (secrets?.forRecords.holdsSecret(rendering.text))
      followSecrets(secrets.forRecords, [Scalar.of(rendering.text)], valueOf(node));
    return node;
  }

  async function renderSource(file: TemplateFile, scope: Scope): Promise<string> {
    const { templateContext, step, open } = scope;
    templateContext.states.noteRead(file.path);
    const { minion, variables: ofSalt, salt } = minions.of(templateContext);
    const variables = new Map([...ownVariables(file, minion, scope), ...ofSalt]);
    if (open) throw new NeedsFacts();
    for (const { node } of step?.args.values() ?? []) if (holdsUnknown(node)) throw new NeedsFacts();
    const { states, facts } = templateContext;
    const inTree = states.pathOf(file);
    if (inTree === undefined && salt.hostSentTags)
      refuse(
        undefined,
        "this step's text is a template, and may hold Jinja that came from the host. Move the template into a file.",
      );
    const { text } = await renderJinja(engineOf(file), stepVariables(step, inTree, variables), states);
    return facts?.['kernel'] === 'Windows' ? text.replace(/\r?\n/g, '\r\n') : text;
  }

  async function pillarVars(files: TemplateTree, only: string | undefined, scope: Scope): Promise<ValueMap> {
    const { minion } = minions.of(scope.templateContext);
    const render = (inTree: string, more?: MapNode['entries']): Promise<Node> => {
      const file =
        files.find(inTree) ??
        refuse(
          undefined,
          `there is no ${inTree} in ${files.shown}. Write one, or give --pillar a single file.`,
        );
      return renderSls(file, files, scope, more);
    };
    const has = (inTree: string): boolean => files.find(inTree) !== undefined;
    const entries = await readPillar({ ...files, has, render }, candidateOf(minion), only);
    const { vars, layers } = minion.host;
    const flags: ValueMap = layers?.find(({ level }) => level === '--var')?.vars ?? new Map();
    const pillar = update(asDict(pythonOfValue(vars), 'vars'), dictOfEntries(entries));
    minions.setPillar(scope.templateContext, update(pillar, asDict(pythonOfValue(flags), '--var')));
    const own = new Map([...entries].map(([key, { node }]) => [key, valueOf(node)]));
    return mergeMaps(mergeMaps(vars, own), flags);
  }

  return {
    ...SALT_RULES,
    renderData: (file, scope) => attempt(scope, () => renderSls(file, scope.templateContext.states, scope)),
    renderText: (file, scope) => attempt(scope, () => renderSource(file, scope)),
    readTop: (top, { scope }) =>
      attempt(scope, () => {
        const { templateContext } = scope;
        return readTop(top, templateContext.host && candidateOf(minions.of(templateContext).minion));
      }),
    async readPillar(files, only, scope) {
      const rendered = await attempt(scope, () => pillarVars(files, only, scope));
      if (!rendered.output) minions.setPillar(scope.templateContext, undefined);
      return rendered;
    },
    findUnsupported: (report, project) =>
      findUnsupported(report, project, (file) => surveyFile(file, engineOf)),
  };
}
