import { checkTarget, matchesTarget } from '../../inventory/index.js';
import { isUnknownText } from '../../template/unknown.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { StateReference } from '../model/declarations.js';
import { entriesOf, stateReferences } from './expect-node.js';
import { locateState, renderState } from './state-files.js';

/** The states that the top file gives the host, in written order. Without a host, those of every entry. */
export async function statesFromTop(context: CompileContext): Promise<StateReference[]> {
  const file = locateState('top', context);
  if (!file) {
    const absent =
      `there is no top.yaml or top.sls in ${context.tree.shownRoots.join(' or ')}. ` +
      `Write one that gives hosts their states, such as '*': [base], or name states with --state.`;
    reportDefinite(context, undefined, absent);
    return [];
  }
  const node = await renderState(file, undefined, context);
  if (!node) return [];
  const dialect = await file.renderer.dialect?.();
  if (dialect) {
    const { output, findings } = await dialect.readTop(node, context.scope);
    report(context, ...findings);
    if (!output) context.incomplete = context.unrendered = true;
    return output ?? [];
  }

  const entries = entriesOf(
    node,
    "the top file must be a map of targets to states, as in 'web*': [nginx]",
    context,
  );
  return [...entries].flatMap(([target, { keyAt, node: listed }]) => {
    const states = stateReferences(
      listed,
      `"${target}" must list the names of states, as in [base, nginx]`,
      context,
    );
    if (isUnknownText(target)) return context.scope.assumptions.decide(file.renderer) ? states : [];
    const mistake = checkTarget(target, context.inventory);
    if (mistake) reportDefinite(context, keyAt, mistake);
    return !context.host || matchesTarget(target, context.host) ? states : [];
  });
}
