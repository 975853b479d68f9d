import type { Problem } from '../../input/problem.js';
import type { Value, ValueMap } from '../../input/value.js';
import type { Dialect, TemplateContext } from '../../template/dialect.js';
import type { Assumptions } from '../../template/renderer.js';
import { UNKNOWN } from '../../template/unknown.js';
import { report, type CompileContext, type CompileInputs, type CompileTarget } from '../model/context.js';
import { templateTree } from '../tree/template-tree.js';
import { templateNames } from './template-variables.js';

export const saltDialect = ({ renderers }: CompileInputs): Promise<Dialect> | undefined =>
  renderers.get('jinja')?.dialect?.();

/** A pass that has read nothing yet. `inventory` is what templates see of it. */
export function newPass(
  project: CompileInputs,
  subject: CompileTarget,
  assumptions: Assumptions,
  inventory: Value,
): CompileContext {
  const filesRead: CompileContext['filesRead'] = new Map();
  const warnings: Problem[] = [];
  const surroundings: TemplateContext = {
    ...subject,
    inventory: project.inventory,
    states: templateTree(project.tree, (shown) => filesRead.set(shown, 'import')),
    warn: (problem) => warnings.push(problem),
  };
  return {
    ...project,
    ...subject,
    scope: { names: templateNames(subject, inventory), assumptions, surroundings },
    findings: [],
    warnings,
    filesRead,
    steps: [],
    // Without a host, there is no telling which other states the top file brings.
    incomplete: !subject.host,
    unrendered: false,
    misrendered: false,
  };
}

/** The pass with its host's pillar merged into vars. Where that cannot be rendered, no var is known. */
export async function withPillar(pass: CompileContext): Promise<CompileContext> {
  const { pillar, scope } = pass;
  const dialect = pillar && pass.host && (await saltDialect(pass));
  if (!dialect) return pass;
  const files = templateTree(pillar.tree, (shown) => pass.filesRead.set(shown, 'import'));
  const { output, findings } = await dialect.readPillar(files, pillar.only, scope);
  report(pass, ...findings);
  const names: ValueMap = new Map(scope.names).set('vars', output ?? UNKNOWN);
  return { ...pass, scope: { ...scope, names }, misrendered: findings.length > 0 };
}
