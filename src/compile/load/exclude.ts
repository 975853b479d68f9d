import type { Node } from '../../input/node.js';
import { globMatcher } from '../../python/fnmatch.js';
import { holdsUnknown } from '../../template/unknown.js';
import type { CompileContext } from '../model/context.js';
import type { Declaration } from '../model/declarations.js';
import { itemsOf, reportWrongShape } from './expect-node.js';

export interface Exclusion {
  readonly by: 'id' | 'sls';
  readonly text: string;
}

/** Reads the items of `exclude`. A bare name means `sls: name`. */
export function readExclusions(node: Node, context: CompileContext): Exclusion[] {
  context.incomplete ||= holdsUnknown(node);
  return itemsOf(node).flatMap((item): Exclusion[] => {
    if (item.kind === 'scalar') return [{ by: 'sls', text: item.scalar.text }];
    const [[by, entry] = []] = item.kind === 'map' && item.entries.size === 1 ? item.entries : [];
    if ((by === 'id' || by === 'sls') && entry?.node.kind === 'scalar')
      return [{ by, text: entry.node.scalar.text }];
    reportWrongShape(item, 'an item of "exclude" must be "id: name" or "sls: name"', context);
    return [];
  });
}

/** Removes the excluded ids and states. The states that an excluded state includes are kept. */
export function withoutExcluded(
  declarations: readonly Declaration[],
  exclusions: readonly Exclusion[],
): readonly Declaration[] {
  return exclusions.reduce((kept, { by, text }) => {
    const isState = globMatcher(text) ?? ((sls: string): boolean => sls === text);
    return kept.filter(({ id, file }) => (by === 'id' ? id !== text : !isState(file.sls)));
  }, declarations);
}
