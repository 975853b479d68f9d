import type { Problem } from '../../input/problem.js';
import type { Value, ValueMap } from '../../input/value.js';
import { NO_FLEET_FACTS } from '../../inventory/fleet-facts.js';
import { DeferredValues } from '../../template/deferred.js';
import type { SaltFrontEnd } from '../../template/front-end.js';
import type { Assumptions, TemplateContext } from '../../template/renderer.js';
import { UNKNOWN } from '../../template/unknown.js';
import { report, type CompileContext, type CompileInputs, type CompileTarget } from '../model/context.js';
import { templateTree } from '../tree/template-tree.js';
import { templateVariables } from './template-variables.js';

export const loadSalt = ({ renderers }: CompileInputs): Promise<SaltFrontEnd> | undefined =>
  renderers.get('jinja')?.frontEnd?.();

/** Creates the context of one compilation. `inventory` is the value of the template variable of that name. */
export function newContext(
  inputs: CompileInputs,
  target: CompileTarget,
  assumptions: Assumptions,
  inventory: Value,
): CompileContext {
  const filesRead: CompileContext['filesRead'] = new Map();
  const warnings: Problem[] = [];
  const templateContext: TemplateContext = {
    ...target,
    inventory: inputs.inventory,
    fleetFacts: target.facts && (target.fleetFacts ?? NO_FLEET_FACTS),
    states: templateTree(inputs.tree, (shown) => filesRead.set(shown, 'import')),
    deferred: new DeferredValues(),
    warn: (problem) => warnings.push(problem),
  };
  return {
    ...inputs,
    ...target,
    scope: { names: templateVariables(target, inventory), assumptions, templateContext },
    findings: [],
    warnings,
    filesRead,
    steps: [],
    waits: [],
    // Without a host, the other states that the top file would bring are unknown.
    incomplete: !target.host,
    unrendered: false,
    misrendered: false,
  };
}

/**
 * Merges the host's pillar into the `vars` of the context. If the pillar cannot be rendered, all vars become unknown.
 */
export async function withPillar(context: CompileContext): Promise<CompileContext> {
  const { pillar, scope } = context;
  const salt = pillar && context.host && (await loadSalt(context));
  if (!salt) return context;
  const noteRead = (shown: string): unknown => context.filesRead.set(shown, 'import');
  const sources = pillar.map((source) =>
    'files' in source ? { ...source, files: templateTree(source.files, noteRead) } : source,
  );
  const { output, findings } = await salt.readPillar(sources, scope);
  report(context, ...findings);
  const names: ValueMap = new Map(scope.names).set('vars', output ?? UNKNOWN);
  return { ...context, scope: { ...scope, names }, misrendered: findings.length > 0 };
}
