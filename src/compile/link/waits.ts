import type { MapNode, Node } from '../../input/node.js';
import { namesMatching } from '../../inventory/select.js';
import { isUnknownText } from '../../template/unknown.js';
import { itemsOf, reportWrongShape } from '../load/expect-node.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { StepSelector, Wait } from '../model/plan.js';

const KINDS: readonly string[] = ['require', 'watch', 'onchanges', 'onfail'] satisfies Wait['kind'][];

export const isWaitKind = (kind: string): kind is Wait['kind'] => KINDS.includes(kind);

/** Whether a requisite's entry has `hosts`. If a plugin has a module of that name, `hosts` alone still means the module. */
export const namesOtherHosts = ({ entries }: MapNode, { registry }: CompileContext): boolean =>
  entries.has('hosts') &&
  (entries.size > 1 || ![...registry.keys()].some((name) => name.startsWith('hosts.')));

/** Reads an entry such as `{ hosts: '@db', id: database }` of the requisite that is written `key`. */
export function readWaits(
  item: MapNode,
  key: string,
  kind: string,
  context: CompileContext,
  instance?: string,
): Wait[] {
  const { at } = item;
  if (!isWaitKind(key) || !isWaitKind(kind)) {
    const message = `"${key}" cannot name other hosts. Write ${KINDS.join(', ')} on the step that is to wait.`;
    reportDefinite(context, at, message);
    return [];
  }
  const textsOf = (node: Node, what: string): string[] => {
    const items = node.kind === 'list' ? itemsOf(node) : [node];
    return (items.length > 0 ? items : [node]).flatMap((each) => {
      if (each.kind === 'scalar' && each.scalar.value !== null && each.scalar.text !== '')
        return [each.scalar.text];
      reportWrongShape(each, what, context);
      return [];
    });
  };

  let targets: string[] = [];
  const selectors: StepSelector[] = [];
  for (const [written, { node }] of item.entries) {
    const by = written.split('.', 1).join('');
    if (written === 'hosts') targets = textsOf(node, `"hosts" must be a target, such as 'web*' or '@db'`);
    else
      selectors.push(
        ...textsOf(node, `"${written}" must name a step`).map((text) => ({ by, text, instance })),
      );
  }
  const waits = targets.flatMap((target) => {
    const hosts = isUnknownText(target) ? [] : namesMatching(context.inventory, target);
    if (typeof hosts === 'string') {
      report(context, { message: `in "${key}": ${hosts}`, at });
      return [];
    }
    return (item.entries.size > 1 ? selectors : [undefined]).map((steps) => ({
      key: ['hosts', kind, target, steps?.by, steps?.text, ...(steps?.instance ? [steps.instance] : [])].join(
        '\0',
      ),
      kind,
      target,
      hosts,
      steps,
      at,
    }));
  });
  context.waits.push(...waits);
  return waits;
}
