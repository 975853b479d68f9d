// Reads the entries of `include` and of the top file: a state's name, or `{ state, as, with }`.
import { didYouMean } from '../../input/did-you-mean.js';
import type { MapNode, Node } from '../../input/node.js';
import type { StateReference } from '../../template/front-end.js';
import { isUnknownText } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import { itemsOf, reportWrongShape } from './expect-node.js';

const KEYS = ['state', 'as', 'with'];
/** `/` joins the names of nested instances, and the others would make a requisite's target a glob or a list. */
const INSTANCE_NAME = /^[^/*?[\],\p{Cc}]+$/u;

export function stateReferences(node: Node, rule: string, context: CompileContext): StateReference[] {
  return itemsOf(node).flatMap((item): StateReference[] => {
    if (item.kind === 'scalar') return [{ name: item.scalar.text, at: item.at }];
    if (item.kind === 'map' && KEYS.some((key) => item.entries.has(key))) return readEntry(item, context);
    reportWrongShape(
      item,
      `${rule}, or entries such as { state: site, as: shop, with: { port: 80 } }`,
      context,
    );
    return [];
  });
}

function readEntry({ entries, at }: MapNode, context: CompileContext): StateReference[] {
  const refuse = (message: string, where = at): [] => {
    context.incomplete = true;
    reportDefinite(context, where, message);
    return [];
  };
  for (const [key, { keyAt }] of entries) {
    if (KEYS.includes(key)) continue;
    const hint = didYouMean(key, KEYS) || ' Parameters go under "with".';
    return refuse(`an entry takes "state", "as" and "with", not "${key}".${hint}`, keyAt);
  }
  const [state, as, given] = KEYS.map((key) => entries.get(key)?.node);
  if (state?.kind !== 'scalar' || state.scalar.text === '')
    return refuse('this entry needs "state", with the name of one state.');
  const name = as?.kind === 'scalar' ? as.scalar.text : undefined;
  if (as && !(name !== undefined && (isUnknownText(name) || INSTANCE_NAME.test(name))))
    return refuse('"as" must be a name such as shop, without any of / * ? [ ] or a comma.', as.at);
  return [{ name: state.scalar.text, at, as: name, with: given }];
}
