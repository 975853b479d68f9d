import type { Node } from '../../input/node.js';
import type { Json } from '../../input/value.js';
import { checkTarget, matchesTarget } from '../../inventory/index.js';
import type { FrontEnd, StateReference } from '../../template/front-end.js';
import type { Renderer } from '../../template/renderer.js';
import { isUnknownText } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import { entriesOf, joinLists } from './expect-node.js';
import { stateReferences } from './state-references.js';

/** The rules of tssh's own YAML and JSON state files. */
const NATIVE: FrontEnd<CompileContext> = {
  readTop: (top, context) => Promise.resolve({ output: readTop(top, context), findings: [] }),
  mergeRequisite: (_key, earlier, later) => ({ node: joinLists(earlier.node, later.node) }),
  whyIgnored: () => undefined,
  adaptArguments: (_step, args) => ({ args, ignored: [], lacking: [] }),
  listArgument: (_key, node, bound) => asWritten(node, bound),
  missingFunction: () => undefined,
  ignoresMissingTarget: () => false,
  compilesUnusedFiles: true,
};

export const frontEndOf = async (renderer: Renderer): Promise<FrontEnd<CompileContext>> =>
  (await renderer.frontEnd?.()) ?? NATIVE;

const sites = new Map<string, object>();

/** Gives a target about facts one identity in every compilation, as an `#if` on a fact has. */
const siteOf = (target: string): object => sites.get(target) ?? sites.set(target, {}).get(target) ?? {};

function readTop(top: Node, context: CompileContext): StateReference[] {
  const rule = "the top file must be a map of targets to states, as in 'web*': [nginx]";
  return [...entriesOf(top, rule, context)].flatMap(([target, { keyAt, node }]) => {
    const states = stateReferences(
      node,
      `"${target}" must list the names of states, as in [base, nginx]`,
      context,
    );
    // An unknown target is tried both ways, like an unknown condition.
    if (isUnknownText(target)) return context.scope.assumptions.decide(NATIVE) ? states : [];
    const mistake = checkTarget(target, context.inventory);
    if (mistake) reportDefinite(context, keyAt, mistake);
    if (!context.host) return states;
    const { assumptions, templateContext } = context.scope;
    const matches = matchesTarget(target, context.host, templateContext.facts);
    if (matches === undefined) assumptions.noteUnknown();
    return (matches ?? assumptions.decide(siteOf(target))) ? states : [];
  });
}

const fieldOf = (bound: unknown, key: string | number): unknown =>
  typeof bound === 'object' && bound !== null ? Reflect.get(bound, key) : undefined;

/** Lists a scalar as text if the function took it as text, or if a number would lose its spelling, as `1.10` would. */
function asWritten(node: Node, bound: unknown): Json {
  if (node.kind === 'list') return node.items.map((item, index) => asWritten(item, fieldOf(bound, index)));
  if (node.kind === 'map')
    return Object.fromEntries(
      [...node.entries].map(([key, entry]) => [key, asWritten(entry.node, fieldOf(bound, key))]),
    );
  const { text, value } = node.scalar;
  return bound === text || (typeof value === 'number' && String(value) !== text) ? text : value;
}
