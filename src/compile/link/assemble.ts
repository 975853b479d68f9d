import { partsOf, type Part } from '../bind/bind-steps.js';
import { draftSteps } from '../bind/expand-calls.js';
import { gather } from '../load/includes.js';
import type { CompileContext } from '../model/context.js';
import type { StateReference } from '../model/declarations.js';
import type { ListedStep, Plan, Step } from '../model/plan.js';
import { linkRequisites } from './link-requisites.js';
import { listStep } from './listing.js';
import { orderSteps } from './order.js';
import { requisitesOf } from './step-requisites.js';
import { applyUse } from './use.js';

/** The plan is of use only if the pass has no findings. */
export interface Assembly {
  readonly plan: () => Plan;
  readonly list: () => ListedStep[];
}

/** Takes states all the way to ordered steps, and goes on past mistakes so as to find the others. */
export async function assemble(states: readonly StateReference[], pass: CompileContext): Promise<Assembly> {
  const gathered = await gather(states, pass);
  const drafts = applyUse(draftSteps(gathered.declarations, pass), gathered, pass);
  const parts = await partsOf(drafts, pass);
  const links = linkRequisites(parts, gathered, pass);
  const ranks = parts.map(({ controls }) => controls.rank);
  const order = orderSteps(drafts, ranks, links, pass);

  const inOrder = <Item>(make: (part: Part, position: number) => Item | undefined): Item[] => {
    const items: Item[] = [];
    for (const position of order) {
      const item = parts[position] && make(parts[position], position);
      if (item) items.push(item);
    }
    return items;
  };
  return {
    list: () => (pass.misrendered ? [] : inOrder(listStep)),
    plan() {
      const places = new Array<number>(order.length);
      for (const [place, position] of order.entries()) places[position] = place;
      return inOrder((part, position) => stepOf(part, requisitesOf(position, links[position] ?? [], places)));
    },
  };
}

function stepOf({ draft, controls, checked }: Part, requisites: Step['requisites']): Step | undefined {
  const { id, name, sls, at, definition } = draft;
  if (!definition) return undefined;
  const args = checked.prepared;
  return { id, function: draft.function, name, sls, at, definition, args, requisites, ...controls.ofStep };
}
