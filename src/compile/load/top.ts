import type { StateReference } from '../../template/front-end.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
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
  const rendered = await renderState(file, undefined, context);
  if (!rendered) return [];
  const { output, findings } = await rendered.file.frontEnd.readTop(rendered.root, context);
  report(context, ...findings);
  if (!output) context.incomplete = context.unrendered = true;
  return output ?? [];
}
