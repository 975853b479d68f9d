import type { Node } from '../../input/node.js';
import type { Finding } from '../../template/renderer.js';
import { matchesTarget } from '../../inventory/index.js';
import { isUnknownText } from '../../template/unknown.js';
import type { StateReference } from '../../template/front-end.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import { bindParams } from './params.js';
import { findStates, locateState, readStateText, renderState } from './state-files.js';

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
  const [param] = readStateText(file, undefined, context)?.header?.params.values() ?? [];
  if (param) reportDefinite(context, param.keyAt, 'the top file cannot have parameters. Use vars.');
  const rendered = await renderState(file, undefined, context, (finding, top) =>
    isOfOtherHosts(finding, top, context),
  );
  if (!rendered) return [];
  const { output, findings } = await rendered.file.frontEnd.readTop(rendered.root, context);
  report(context, ...findings);
  if (!output) context.incomplete = context.unrendered = true;
  return output ?? [];
}

function lastLineOf(node: Node): number {
  if (node.kind === 'scalar') return node.at.line;
  const parts = node.kind === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return parts.reduce((last, part) => Math.max(last, lastLineOf(part)), node.at.line);
}

/** The whole top file is rendered for each host, but an entry may read vars that only the hosts of its target have. */
function isOfOtherHosts({ at, kind }: Finding, top: Node, { host, facts }: CompileContext): boolean {
  if (!at || !host || kind === 'definite' || top.kind !== 'map') return false;
  const around = [...top.entries].filter(
    ([, { keyAt, node }]) => keyAt.line <= at.line && at.line <= lastLineOf(node),
  );
  return (
    around.length > 0 &&
    around.every(([target]) => !isUnknownText(target) && !matchesTarget(target, host, facts))
  );
}

/** Checks that the states exist and that their parameters are given, without reading their steps. */
export function checkReferences(references: readonly StateReference[], context: CompileContext): void {
  for (const reference of references) {
    for (const file of findStates(reference, undefined, context)) {
      // The file must not count as read, or `validate` would not go on to compile it alone.
      const text = readStateText(file, reference.at, { ...context, filesRead: new Map(), findings: [] });
      if (text) bindParams(text.header, reference, file.sls, context);
    }
  }
}
