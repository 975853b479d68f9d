// Turns a thing's `removal` into a call of its function, and reads from a host whether the thing is there and unchanged.
import { nodeOf } from '../../input/node.js';
import { bind } from '../../input/schema/bind.js';
import { fromJson, type Json } from '../../input/value.js';
import type { Host } from '../../platform/api/host.js';
import type { Operation } from '../../platform/api/operation.js';
import type { HostInfo } from '../../platform/api/platform.js';
import { isFatal } from '../../platform/session/errors.js';
import { ruleOf } from '../../resources/api/platform-rules.js';
import type { Preparation, StateDefinition, StateRegistry } from '../../resources/api/state.js';
import type { Removal, Thing } from '../../resources/api/things.js';
import { digestOf, entryIdOf, type Entry } from './record-format.js';

export const NOWHERE = { file: '', line: 0, text: '' };

export interface BoundRemoval {
  readonly definition: StateDefinition;
  readonly args: unknown;
  readonly thing: Thing;
}

/** Gives undefined if `work` fails, unless it has lost the host. A doubt about a thing must not fail a step. */
export async function ifPossible<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (isFatal(error)) throw error;
    return undefined;
  }
}

function refuse(): never {
  throw new Error('A removal cannot read the state tree.');
}

export class Removals {
  private readonly cache = new Map<() => unknown, unknown>();

  constructor(
    private readonly registry: StateRegistry,
    private readonly host: HostInfo,
  ) {}

  /** Binds a removal that was read from the host. Its function must allow that, with no other arguments than it lists. */
  async ofEntry({ id, removal: stored, furtherArgs }: Entry): Promise<BoundRemoval | undefined> {
    const removal = stored && { ...stored, args: { ...furtherArgs, ...stored.args } };
    const takes = removal && this.registry.get(removal.function)?.pruning?.takes;
    if (!takes || Object.keys(removal.args).some((key) => key !== 'name' && !takes.includes(key)))
      return undefined;
    return this.bind(removal, id);
  }

  /** Binds a removal that the state tree gave. Returns undefined unless it removes the thing with this id. */
  bind({ function: name, args: given }: Removal, id: string): Promise<BoundRemoval | undefined> {
    const definition = this.registry.get(name);
    const platform = this.host.platform.name;
    return ifPossible(async () => {
      if (!definition?.platforms.includes(platform)) return undefined;
      const written = JSON.parse(JSON.stringify(given)) as Record<string, Json>;
      const { schema } = definition;
      const bound = bind(nodeOf(fromJson(written), NOWHERE), schema, { what: name, noun: 'argument' });
      const keys = Object.keys(written);
      if (
        !bound.ok ||
        keys.some((key) => ruleOf(schema.shape[key])?.flawOn(platform, bound.value[key] as never))
      )
        return undefined;
      const args = definition.prepare
        ? await definition.prepare(bound.value, this.preparation(keys))
        : bound.value;
      const thing = definition.owns?.(args).find((each) => entryIdOf(each) === id);
      return thing && { definition, args, thing };
    });
  }

  hasFingerprint({ kind, removal }: Entry): boolean {
    return !!removal && (kind === 'path' || !!this.registry.get(removal.function)?.pruning?.fingerprint);
  }

  /** Whether a step's thing is on the host. Undefined if that can't be told. */
  exists(thing: Thing, host: Host): Promise<boolean | undefined> {
    return ifPossible(async () => {
      if (thing.exists) return thing.exists(host);
      if (thing.kind === 'path') return pathExists(thing.key, host);
      const bound = thing.removal && (await this.bind(thing.removal, entryIdOf(thing)));
      return bound && isThere(bound, host);
    });
  }

  /** The same for a thing that the record names. */
  entryExists(entry: Entry, host: Host): Promise<boolean | undefined> {
    return ifPossible(async () => {
      // A key that was masked no longer has its id.
      if (entry.kind === 'path')
        return entryIdOf(entry) === entry.id ? pathExists(entry.key, host) : undefined;
      const bound = await this.ofEntry(entry);
      return bound && isThere(bound, host);
    });
  }

  private preparation(written: readonly string[]): Preparation {
    const { cache } = this;
    return {
      facts: this.host.facts,
      written,
      shared<Shared>(make: () => Shared): Shared {
        if (!cache.has(make)) cache.set(make, make());
        return cache.get(make) as Shared;
      },
      findFile: refuse,
      findFolder: refuse,
      filesOf: refuse,
      inspectorOf: refuse,
      variable: refuse,
      managedByOthers: refuse,
      managedBelow: refuse,
      nearestFile: refuse,
      engineFor: refuse,
      render: refuse,
      showContent: () => undefined,
    };
  }
}

const pathExists = async (path: string, host: Host): Promise<boolean> =>
  (await host.locate(path, { follow: false })).entry !== null;

export async function isThere({ definition, args, thing }: BoundRemoval, host: Host): Promise<boolean> {
  return thing.kind === 'path'
    ? pathExists(thing.key, host)
    : (await definition.check(args, host)).kind !== 'right';
}

/** A file's content, a symlink's target, or that the path is a directory. */
export async function pathFingerprint(name: string, host: Host): Promise<string | undefined> {
  const { entry, path } = await host.locate(name, { follow: false });
  if (!entry) return undefined;
  return digestOf(
    `${entry.type} ${(entry.type === 'file' ? await host.sha256At(path) : entry.target) ?? ''}`,
  );
}

/** The `pathFingerprint` that an operation leaves at its path, if it makes something new there. */
export async function fingerprintAfter(operation: Operation | undefined): Promise<string | undefined> {
  if (operation?.kind === 'write') return digestOf(`file ${await operation.content.sha256()}`);
  if (operation?.kind === 'symlink') return digestOf(`symlink ${operation.target}`);
  return operation?.kind === 'make-directory' ? digestOf('directory ') : undefined;
}

export async function fingerprintOf(
  { definition, args, thing }: BoundRemoval,
  host: Host,
): Promise<string | undefined> {
  if (thing.kind === 'path') return pathFingerprint(thing.key, host);
  const text = await definition.pruning?.fingerprint?.(args, host);
  return text === undefined ? undefined : digestOf(text);
}
