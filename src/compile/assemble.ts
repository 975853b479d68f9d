import { checkArguments, type Checked } from './arguments.js';
import { readControls, type Controls } from './controls.js';
import { draftSteps, type Draft } from './drafts.js';
import { gather } from './gather.js';
import { listStep } from './listing.js';
import { orderSteps } from './order.js';
import type { Pass } from './pass.js';
import type { ListedStep, Plan, Step } from './plan.js';
import { linkRequisites } from './requisites.js';
import { withoutSaltsExtras } from './salt-arguments.js';
import type { StateReference } from './state-files.js';
import { requisitesOf } from './step-requisites.js';
import { applyUse } from './use.js';

/** The plan is of use only if the pass has no findings. */
export interface Assembly {
  readonly plan: () => Plan;
  readonly list: () => ListedStep[];
}

interface Part {
  readonly draft: Draft;
  readonly controls: Controls;
  readonly checked: Checked;
}

/** Takes states all the way to ordered steps, and goes on past mistakes so as to find the others. */
export async function assemble(states: readonly StateReference[], pass: Pass): Promise<Assembly> {
  const gathered = await gather(states, pass);
  const drafts = applyUse(draftSteps(gathered.declarations, pass), gathered, pass);
  const parts: Part[] = [];
  for (const draft of drafts) {
    const acted = draft.file.renderer.dialect ? await withoutSaltsExtras(draft, pass) : draft;
    const checked = acted.definition ? await checkArguments(acted, acted.definition, pass) : {};
    parts.push({ draft, checked, controls: readControls(acted, pass) });
  }
  const links = linkRequisites(drafts, gathered, pass);
  const ranks = parts.map(({ controls }) => controls.rank);
  const order = orderSteps(drafts, ranks, links, pass);

  const inOrder = <Item>(make: (part: Part, position: number) => Item[]): Item[] =>
    order.flatMap((position) => (parts[position] ? make(parts[position], position) : []));
  return {
    list: () => (pass.misrendered ? [] : inOrder(({ draft, checked }) => [listStep(draft, checked)])),
    plan() {
      const places = new Map(order.map((position, place) => [position, place]));
      return inOrder((part, position) => stepOf(part, requisitesOf(position, links[position] ?? [], places)));
    },
  };
}

function stepOf({ draft, controls, checked }: Part, requisites: Step['requisites']): Step[] {
  const { id, name, sls, at, definition } = draft;
  const { rank, ...kept } = controls;
  if (!definition) return [];
  return [
    { id, function: draft.function, name, sls, at, definition, args: checked.prepared, requisites, ...kept },
  ];
}
