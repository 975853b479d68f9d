// Compares what steps want of the things that they own. The work is linear in the number of things.
import type { Content } from '../../platform/api/content.js';
import { idOf, parentsOf, removedPaths, type Thing, type Want } from './things.js';

/** Two steps that cannot both have their way with one thing. */
export interface Disagreement<Owner> {
  readonly earlier: Owner;
  readonly later: Owner;
  readonly thing: Thing;
  /** The properties that differ, each with the later step's value. Empty if one step edits the other's content. */
  readonly properties: Map<string, Want>;
}

/** What is wanted of one thing so far. */
interface Wanted<Owner> {
  /** The last step that wanted something of each property. */
  readonly latest: Map<string, { readonly owner: Owner; readonly want: Want }>;
  /** The steps that have edited it since its whole content was last set. */
  editors: Owner[];
  /** The last step that wanted off all the switches that it did not name. */
  exclusive?: { readonly owner: Owner; readonly wants: Thing['wants'] };
}

function lastWant<Owner>(
  { latest, exclusive }: Wanted<Owner>,
  property: string,
): { owner: Owner; want: Want } | undefined {
  if (latest.has(property) || !exclusive || property in (exclusive.wants ?? {})) return latest.get(property);
  return { owner: exclusive.owner, want: false };
}

/** Says whether a value is known. Before the facts are, some text and content is not. */
export type IsKnown = (want: Want) => boolean | Promise<boolean>;

const digestOf = (want: Want): Promise<Exclude<Want, Content>> =>
  typeof want === 'object' ? want.sha256() : Promise.resolve(want);

/** A path can be present only if the directories above it are, so it conflicts with a step that removes one. */
function withParents(things: readonly Thing[], removed: ReadonlySet<string>): readonly Thing[] {
  if (removed.size === 0) return things;
  const parents = new Set(things.flatMap(parentsOf).filter((key) => removed.has(key)));
  return [...things, ...[...parents].map((key) => ({ kind: 'path', key, wants: { present: true } }))];
}

/** Takes each step's things, in plan order, and compares every property with the last value that was wanted of it. */
export async function findDisagreements<Owner>(
  owned: ReadonlyMap<Owner, readonly Thing[]>,
  isKnown: IsKnown = () => true,
): Promise<Disagreement<Owner>[]> {
  const differ = async (one: Want, other: Want): Promise<boolean> =>
    (await digestOf(one)) !== (await digestOf(other)) && (await isKnown(one)) && isKnown(other);
  const removed = new Set([...owned.values()].flatMap(removedPaths));
  const byId = new Map<string, Wanted<Owner>>();
  const found: Disagreement<Owner>[] = [];

  for (const [later, things] of owned) {
    // One disagreement with each earlier step is enough: the rest mostly follow from it.
    const own = new Map<Owner, Disagreement<Owner>>();
    const disagree = (earlier: Owner, thing: Thing): Disagreement<Owner> | undefined => {
      if (earlier !== later && !own.has(earlier))
        own.set(earlier, { earlier, later, thing, properties: new Map() });
      return own.get(earlier)?.thing === thing ? own.get(earlier) : undefined;
    };
    for (const thing of withParents(things, removed)) {
      const id = idOf(thing);
      const wanted: Wanted<Owner> = byId.get(id) ?? { latest: new Map(), editors: [] };
      byId.set(id, wanted);
      const unnamed =
        thing.exclusive && Object.fromEntries([...wanted.latest.keys()].map((key) => [key, false]));
      for (const [property, want] of Object.entries(
        unnamed ? { ...unnamed, ...thing.wants } : (thing.wants ?? {}),
      )) {
        if (want === undefined) continue;
        const before = lastWant(wanted, property);
        wanted.latest.set(property, { owner: later, want });
        if (before && before.want !== want && (await differ(before.want, want)))
          disagree(before.owner, thing)?.properties.set(property, want);
      }
      if (thing.exclusive) wanted.exclusive = { owner: later, wants: thing.wants };
      if (thing.edits) {
        const content = wanted.latest.get('content');
        if (content) disagree(content.owner, thing);
        else wanted.editors.push(later);
      } else if (thing.wants?.['content'] !== undefined) {
        for (const editor of wanted.editors) disagree(editor, thing);
        wanted.editors = [];
      }
    }
    for (const disagreement of own.values()) found.push(disagreement);
  }
  return found;
}
