import { SOME_NAME } from '../../compile/bind/arguments.js';
import type { Plan, Step } from '../../compile/model/plan.js';
import { parentsOf, type Thing } from '../../resources/api/things.js';
import { reactionKeyOf } from '../step/pending-reactions.js';
import { entryIdOf, type Entry } from './record-format.js';

export interface NamedThing {
  /** The id of its entry. */
  readonly id: string;
  readonly thing: Thing;
}

export const isOwn = ({ wants, edits }: Thing): boolean => wants?.['present'] === true && !edits;

/** Some functions take a list as one text with commas. */
const itemsIn = (argument: unknown): unknown[] =>
  typeof argument === 'string' ? argument.split(/\s*,\s*/) : [argument].flat();

/** The things that one host's plan has a say in, in any way. None of them is an orphan. */
export class TreeThings {
  readonly all: readonly Thing[];
  private readonly ids: ReadonlySet<string>;
  private readonly deferred: ReadonlySet<string>;
  private readonly byArguments = new Map<Step['definition'], Map<unknown, NamedThing[]>>();
  private parents: ReadonlySet<string> | undefined;

  constructor(readonly plan: Plan) {
    const named = plan.flatMap((step) => this.of(step));
    this.all = named.map(({ thing }) => thing);
    this.ids = new Set(named.map(({ id }) => id));
    this.deferred = new Set(plan.filter(({ outputs }) => outputs).map(reactionKeyOf));
  }

  of({ definition, args }: Step): NamedThing[] {
    const known = this.byArguments.get(definition) ?? new Map<unknown, NamedThing[]>();
    const things =
      known.get(args) ?? (definition.owns?.(args) ?? []).map((thing) => ({ id: entryIdOf(thing), thing }));
    this.byArguments.set(definition, known.set(args, things));
    return things;
  }

  usesOutputs(step: Step): boolean {
    return this.deferred.size > 0 && this.deferred.has(reactionKeyOf(step));
  }

  /** Whether it takes the step's outputs to tell which things it owns. */
  isVague(step: Step): boolean {
    if (!step.outputs) return false;
    const things = this.of(step).map(({ thing }) => thing);
    // An argument that uses an output is left out until then. Only a path is sure to depend on no other than `name`.
    return things.length === 0 || things.some(({ kind, key }) => kind !== 'path' || key.includes(SOME_NAME));
  }

  isOrphan({ id, deferred, byState, prunedBy }: Entry): boolean {
    return !this.ids.has(id) && !byState && prunedBy === undefined && !this.deferred.has(deferred ?? '');
  }

  /** A step that only removes things does not count, since it needs nothing. */
  stepWith(argumentNames: readonly string[], value: string): string | undefined {
    return this.plan.find((step) => {
      const args = Object(step.args) as Record<string, unknown>;
      if (!argumentNames.some((name) => itemsIn(args[name]).includes(value))) return false;
      const wanted = this.of(step).map(({ thing }) => thing.wants?.['present']);
      return wanted.includes(true) || !wanted.includes(false);
    })?.id;
  }

  /** Says how the plan still relies on a thing that none of its steps names. */
  useOf({ kind, key }: Entry, pathKey: string | undefined): string | undefined {
    if (pathKey !== undefined)
      return (this.parents ??= new Set(this.all.flatMap(parentsOf))).has(pathKey)
        ? 'the states have a path below it'
        : undefined;
    const user = this.all.find(
      (thing) => thing.wants?.[kind] === key || (thing.unlisted === kind && key.endsWith(thing.key)),
    );
    return user && `the states may need it for the ${user.kind} ${user.key}`;
  }
}
