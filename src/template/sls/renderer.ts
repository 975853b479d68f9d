import { MAY_NEED_REWRITING, rewriteCalls } from '../../salt/calls.js';
import { candidateOf } from '../../salt/candidate.js';
import { withGpgSecrets } from '../../salt/gpg.js';
import { NeedsFacts, type Minion } from '../../salt/minion.js';
import { dictOfEntries } from '../../salt/python-values.js';
import type { SaltSetup } from '../../salt/setup.js';
import { SLOT_MARK } from '../../salt/slots.js';
import { slsName, slsPathVariables } from '../../salt/sls-names.js';
import { readTop, refuse } from '../../salt/targeting/top.js';
import { valueOf, type MapNode, type Node } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { str } from '../../python/index.js';
import type { Secrets } from '../../secrets/index.js';
import { Scalar, type ValueMap } from '../../input/value.js';
import { followSecrets } from '../follow-secrets.js';
import type { PillarSource, SaltFrontEnd } from '../front-end.js';
import { JinjaError } from '../jinja/index.js';
import type { Rendered, Renderer, Scope, TemplateFile, TemplateTree } from '../renderer.js';
import { holdsUnknown } from '../unknown.js';
import { createDocuments } from './documents.js';
import { createEngines } from './engines.js';
import { answerGuard } from './guards.js';
import { Minions, type MinionScope } from './minions.js';
import { ownVariables } from './own-variables.js';
import { lackingInConfig, Pillars, withVars } from './pillars.js';
import { pipelineOf } from './pipeline.js';
import { SALT_RULES } from './rules.js';
import { deferSlots } from './slots.js';
import { stepVariables } from './step-variables.js';
import { findingOf, surveyFile } from './survey.js';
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
    if (error instanceof JinjaError) return { findings: [findingOf(error)] };
    if (error instanceof InputError) return { findings: error.problems };
    if (!(error instanceof NeedsFacts)) throw error;
    assumptions.noteUnknown();
    return { findings: [] };
  }
}

/** Creates Salt's renderer and front end from Jinja, Salt's YAML and Salt's functions. Its caches last for one run. */
export function createSlsRenderer(
  secrets: Secrets | undefined,
  setup: SaltSetup = {},
): SaltFrontEnd & Pick<Renderer, 'renderText' | 'renderData'> {
  const engineOf = createEngines(secrets?.forRecords, setup.config);
  const minions = new Minions(engineOf, setup, secrets?.forRecords);
  const pillars = new Pillars(minions);
  const parse = createDocuments(secrets);

  /** `pillarScope` is given for a file of the pillar. */
  async function renderSls(
    file: TemplateFile,
    tree: TemplateTree,
    scope: Scope,
    pillarScope?: MinionScope,
    more?: MapNode['entries'],
  ): Promise<Node> {
    const { usesJinja, usesGpg, refusal } = pipelineOf(file, setup.config?.renderer);
    if (refusal) throw new InputError('states', refusal);
    const hasJinja = usesJinja && /\{[{%#]/.test(file.text);
    const own = hasJinja ? (pillarScope ?? minions.of(scope.templateContext)) : undefined;
    const { node, text } = own
      ? await renderWithJinja(file, tree, scope, own, more)
      : { node: parse(file), text: file.text };
    if (usesGpg && own?.salt.hostSentMessage)
      refuse(
        node.at,
        'this file may hold a PGP message that came from the host. Move its gpg values to the pillar.',
      );
    const decrypted = usesGpg && secrets ? withGpgSecrets(node, secrets, setup) : node;
    if (pillarScope) return decrypted;
    const { templateContext } = scope;
    const rewrites = MAY_NEED_REWRITING.test(text);
    const guard = (item: Node): Promise<Node> => answerGuard(item, templateContext, minions);
    const plain = rewrites
      ? await rewriteCalls(decrypted, { facts: templateContext.facts, guard })
      : decrypted;
    return rewrites || text.includes(SLOT_MARK) ? deferSlots(plain, templateContext, minions) : plain;
  }

  async function renderWithJinja(
    file: TemplateFile,
    tree: TemplateTree,
    scope: Scope,
    { minion, variables: ofSalt }: MinionScope,
    more?: MapNode['entries'],
  ): Promise<{ node: Node; text: string }> {
    const inTree = tree.pathOf(file) ?? '';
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
    return { node, text: rendering.text };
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

  async function pillarVars(sources: readonly PillarSource[], scope: Scope): Promise<ValueMap> {
    const read = async (minion: Minion): Promise<ReturnType<typeof withVars>> => {
      const entries = await pillars.read(sources, minion, (file, tree, own, more) =>
        noting(file, renderSls(file, tree, scope, own, more)),
      );
      return withVars(minion, entries);
    };
    const { minion } = minions.of(scope.templateContext);
    const { pillar, vars } = await read(minion);
    const peers = minions.peers.peersOf(minion, async (other) => (await read(other)).pillar);
    minions.setPillar(scope.templateContext, { pillar, peers });
    return vars;
  }

  /** Tells `validate` of a file whose rendering ends early, since the rest of it may stop the host too. */
  function noting<Output>({ path }: TemplateFile, rendering: Promise<Output>): Promise<Output> {
    const { sample } = minions;
    if (sample) rendering.catch(() => sample.unfinished.add(path));
    return rendering;
  }

  return {
    ...SALT_RULES,
    renderData: (file, scope) =>
      attempt(scope, () => noting(file, renderSls(file, scope.templateContext.states, scope))),
    renderText: (file, scope) => attempt(scope, () => noting(file, renderSource(file, scope))),
    readTop: (top, { scope }) =>
      attempt(scope, () => {
        const { templateContext } = scope;
        return readTop(top, templateContext.host && candidateOf(minions.of(templateContext).minion));
      }),
    async readPillar(sources, scope) {
      const { output, findings } = await attempt(scope, () => pillarVars(sources, scope));
      if (!output) minions.setPillar(scope.templateContext, undefined);
      return { output, findings: [...lackingInConfig(setup), ...findings] };
    },
    findUnsupported: (report, project) =>
      findUnsupported(report, project, {
        survey: (file) =>
          surveyFile(file, engineOf, (name) => minions.hasFunction(name), setup.config?.renderer),
        setup,
        minions,
      }),
  };
}
