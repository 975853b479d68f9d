import { checkTarget, matchesTarget } from '../../inventory/index.js';
import { isUnknownText } from '../../template/unknown.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { StateReference } from '../model/declarations.js';
import { entriesOf, stateReferences } from './expect-node.js';
import { locateState, renderState } from './state-files.js';

/** The states that the top file gives the host, in written order. Without a host, those of every entry. */
export async function statesFromTop(pass: CompileContext): Promise<StateReference[]> {
  const file = locateState('top', pass);
  if (!file) {
    const absent =
      `there is no top.yaml or top.sls in ${pass.tree.shownRoots.join(' or ')}. ` +
      `Write one that gives hosts their states, such as '*': [base], or name states with --state.`;
    reportDefinite(pass, undefined, absent);
    return [];
  }
  const node = await renderState(file, undefined, pass);
  if (!node) return [];
  const dialect = await file.renderer.dialect?.();
  if (dialect) {
    const { output, findings } = await dialect.readTop(node, pass.scope);
    report(pass, ...findings);
    if (!output) pass.incomplete = pass.unrendered = true;
    return output ?? [];
  }

  const entries = entriesOf(
    node,
    "the top file must be a map of targets to states, as in 'web*': [nginx]",
    pass,
  );
  return [...entries].flatMap(([target, { keyAt, node: listed }]) => {
    const states = stateReferences(
      listed,
      `"${target}" must list the names of states, as in [base, nginx]`,
      pass,
    );
    if (isUnknownText(target)) return pass.scope.assumptions.decide(file.renderer) ? states : [];
    const mistake = checkTarget(target, pass.inventory);
    if (mistake) reportDefinite(pass, keyAt, mistake);
    return !pass.host || matchesTarget(target, pass.host) ? states : [];
  });
}
