import type { Node } from '../../input/node.js';
import { globMatcher } from '../../python/fnmatch.js';
import { holdsUnknown } from '../../template/unknown.js';
import type { CompileContext } from '../model/context.js';
import type { Declaration, StateFile } from '../model/declarations.js';
import { enclosingNames, idsMeantBy } from '../model/instances.js';
import { itemsOf, reportWrongShape } from './expect-node.js';

export interface Exclusion {
  readonly by: 'id' | 'sls';
  readonly text: string;
  /** The instance in which it is written. */
  readonly instance: string | undefined;
}

/** Reads the items of `exclude`. A bare name means `sls: name`. */
export function readExclusions(node: Node, file: StateFile, context: CompileContext): Exclusion[] {
  const instance = file.instance?.name;
  context.incomplete ||= holdsUnknown(node);
  return itemsOf(node).flatMap((item): Exclusion[] => {
    if (item.kind === 'scalar') return [{ by: 'sls', text: item.scalar.text, instance }];
    const [[by, entry] = []] = item.kind === 'map' && item.entries.size === 1 ? item.entries : [];
    if ((by === 'id' || by === 'sls') && entry?.node.kind === 'scalar')
      return [{ by, text: entry.node.scalar.text, instance }];
    reportWrongShape(item, 'an item of "exclude" must be "id: name" or "sls: name"', context);
    return [];
  });
}

/** Removes the excluded ids and states. The states that an excluded state includes are kept. */
export function withoutExcluded(
  declarations: readonly Declaration[],
  exclusions: readonly Exclusion[],
): readonly Declaration[] {
  return exclusions.reduce((kept, { by, text, instance }) => {
    const meant = idsMeantBy(text, instance).map((name) => matcherOf(by, name));
    const isExcluded = meant.find((matches) => declarations.some(matches));
    return isExcluded ? kept.filter((declaration) => !isExcluded(declaration)) : kept;
  }, declarations);
}

function matcherOf(by: Exclusion['by'], text: string): (declaration: Declaration) => boolean {
  if (by === 'id') return ({ id }) => id === text;
  const isState = globMatcher(text) ?? ((sls: string): boolean => sls === text);
  return ({ file }) => isState(file.sls) || enclosingNames(file.instance?.name).some((name) => isState(name));
}
