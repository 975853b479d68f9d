// An instance is one use of a state under a name, which `as` gives. Its ids are `NAME/ID`.
import type { ValueMap } from '../../input/value.js';
import type { Scope } from '../../template/renderer.js';

export interface Instance {
  /** The names of the enclosing instances and its own, joined by `/`. */
  readonly name: string;
  /** The state that includes the outermost of those instances. Absent if the top file does. */
  readonly includedBy?: string;
}

/** What one use of a state file has of its own. */
export interface StateUse {
  readonly instance?: Instance;
  /** Absent if the file has no header. */
  readonly params?: ValueMap;
}

/** An instance's name and then those of the instances around it, such as `shop/tls` and `shop`. */
export function enclosingNames(name: string | undefined): string[] {
  const parts = name ? name.split('/') : [];
  return parts.map((_, index) => parts.slice(0, parts.length - index).join('/'));
}

/** The ids that an id written in an instance may mean, in the order in which they are tried. */
export const idsMeantBy = (id: string, instance: string | undefined): string[] => [
  ...enclosingNames(instance).map((name) => `${name}/${id}`),
  id,
];

export const writtenId = (id: string, { instance }: StateUse): string =>
  instance ? id.slice(instance.name.length + 1) : id;

/** An instance's key among the names of states. No state's name has a `/`. */
export const instanceKey = (name: string): string => `${name}/`;

/** The scope of a state file's templates. */
export function scopeIn({ instance, params }: StateUse, scope: Scope): Scope {
  if (!instance && !params) return scope;
  const names = params ? new Map(scope.names).set('params', params) : scope.names;
  return { ...scope, names, instance: instance?.name };
}
