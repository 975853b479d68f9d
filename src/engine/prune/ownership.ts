import type { Step, StepKey } from '../../compile/model/plan.js';
import type { Host } from '../../platform/api/host.js';
import type { Operation } from '../../platform/api/operation.js';
import type { Thing } from '../../resources/api/things.js';
import type { Change } from '../../resources/api/verdict.js';
import type { Masker } from '../../secrets/index.js';
import { masked } from '../events/masking.js';
import { reactionKeyOf, type PendingReactions } from '../step/pending-reactions.js';
import { TRIGGERS, type Entry } from './record-format.js';
import { fingerprintAfter, fingerprintOf, ifPossible, pathFingerprint, type Removals } from './removals.js';
import { isOwn, type NamedThing, type TreeThings } from './tree-things.js';

/** The content before a run, and after each of a few steps that write one file. */
const MOST_FINGERPRINTS = 4;

export interface OwnershipOptions {
  readonly tree: TreeThings;
  readonly removals: Removals;
  readonly pending: PendingReactions;
  readonly secrets: Masker;
  /** The steps are those of `--state`, and not the top file's. */
  readonly byState: boolean;
}

/** Keeps a record's entries up to date while the steps run: who owns each thing, and whether tssh created it. */
export class Ownership {
  readonly entries: Map<string, Entry>;
  /** The things that were missing when a step was about to change the host. */
  private readonly creations = new Map<string, { readonly step: StepKey; readonly thing: Thing }>();
  /** The ids of the things whose fingerprint must be read from the host after the last step. */
  private readonly unread = new Set<string>();

  constructor(
    stored: ReadonlyMap<string, Entry>,
    private readonly options: OwnershipOptions,
  ) {
    this.entries = new Map(stored);
  }

  /** Returns the entries that the host must store before it makes this change. */
  async beforeChange(step: Step, change: Change, isUntouched: boolean, host: Host): Promise<Entry[]> {
    const writes = new Map<string, Operation>();
    for (const operation of change.operations)
      if (operation.kind !== 'run' && operation.kind !== 'set-attributes')
        writes.set(operation.path, operation);
    const entries = await Promise.all(
      this.options.tree.of(step).map(async (named): Promise<Entry | undefined> => {
        const { id, thing } = named;
        const known = this.known(id);
        // A step starts over if something else has made its file in the meantime.
        const isNew = !known || (isUntouched && this.creations.get(id)?.step === step.key);
        let entry = known;
        if (isOwn(thing)) {
          const created = isNew ? (await this.options.removals.exists(thing, host)) === false : known.created;
          if (isNew && created) this.creations.set(id, { step: step.key, thing });
          entry = this.entryOf(step, named, created);
          if (isNew && created && thing.removalArgs)
            entry = { ...entry, furtherArgs: await thing.removalArgs(host) };
        }
        if (!entry?.created || !entry.removal) return isNew || this.creations.has(id) ? entry : undefined;
        if (thing.kind !== 'path') {
          if (isOwn(thing)) this.unread.add(id);
          return this.creations.has(id) ? entry : undefined;
        }
        return this.withWrite(entry, thing, writes, host);
      }),
    );
    const logged = entries.filter((entry) => entry !== undefined);
    for (const entry of logged) this.set(entry);
    return logged;
  }

  /** Notes the things of a step that has found or made the host right. */
  succeeded(step: Step, hasChanged: boolean): void {
    const { tree, removals } = this.options;
    const things = tree.of(step);
    for (const named of things) {
      const { id, thing } = named;
      if (thing.wants?.['present'] === false && step.prunes === undefined) this.entries.delete(id);
      if (!isOwn(thing)) continue;
      const wasMadeByOthers = !hasChanged && this.creations.get(id)?.step === step.key;
      const entry = this.entryOf(step, named, !wasMadeByOthers && (this.known(id)?.created ?? false));
      this.set(entry);
      if (entry.created && !entry.fingerprints && thing.kind !== 'path' && removals.hasFingerprint(entry))
        this.unread.add(id);
    }
    if (!tree.usesOutputs(step)) return;
    const key = reactionKeyOf(step);
    for (const entry of this.entries.values())
      if (entry.deferred === key && !things.some(({ id }) => id === entry.id))
        this.set({ ...entry, deferred: undefined });
  }

  /** Drops what was not created after all, and reads the fingerprints that no operation foretold. */
  async settle(isDone: (step: StepKey) => boolean, host: Host): Promise<void> {
    const { removals } = this.options;
    await Promise.all([
      ...[...this.creations].map(async ([id, { step, thing }]) => {
        if (!isDone(step) && (await removals.exists(thing, host)) === false) this.entries.delete(id);
      }),
      ...[...this.unread].map(async (id) => {
        const entry = this.entries.get(id);
        const bound = entry && removals.hasFingerprint(entry) && (await removals.ofEntry(entry));
        const fingerprint = bound && (await ifPossible(() => fingerprintOf(bound, host)));
        if (entry && fingerprint && this.entries.has(id)) this.set({ ...entry, fingerprints: [fingerprint] });
      }),
    ]);
  }

  private known(id: string): Entry | undefined {
    const entry = this.entries.get(id);
    return entry?.prunedBy === undefined ? entry : undefined;
  }

  /** The entries stay in the order in which the things were made, so one that comes back after a prune goes last. */
  private set(entry: Entry): void {
    if (!this.known(entry.id)) this.entries.delete(entry.id);
    this.entries.set(entry.id, entry);
  }

  /** Adds the fingerprint that the change gives a path, unless it carries over what someone else has put there. */
  private async withWrite(
    entry: Entry,
    thing: Thing,
    writes: ReadonlyMap<string, Operation>,
    host: Host,
  ): Promise<Entry | undefined> {
    const { id, fingerprints = [] } = entry;
    const located = await ifPossible(() => host.locate(thing.key, { follow: false }));
    const operation = located && writes.get(located.path);
    const next = await fingerprintAfter(operation);
    if (next === undefined) {
      if (fingerprints.length > 0 || !this.creations.has(id)) return undefined;
      this.unread.add(id);
      return entry;
    }
    const isWhole = operation?.kind !== 'write' || !located?.entry || thing.wants?.['content'] !== undefined;
    if (!isWhole && !fingerprints.includes((await ifPossible(() => pathFingerprint(thing.key, host))) ?? ''))
      return undefined;
    return { ...entry, fingerprints: [...new Set([next, ...fingerprints])].slice(0, MOST_FINGERPRINTS) };
  }

  private entryOf(step: Step, { id, thing }: NamedThing, created: boolean): Entry {
    const { secrets, pending, tree, byState } = this.options;
    const known = this.known(id);
    if (byState && known && !known.byState) return known;
    const isSecret = masked(secrets, thing.removal) !== thing.removal;
    const name = secrets.mask(thing.removal?.args.name ?? thing.key);
    // A key may spell a secret in a way that masking would miss.
    const key = isSecret ? name : secrets.mask(thing.key);
    const reactors = pending
      .reactorsTo(step)
      .flatMap((reactor) =>
        TRIGGERS.filter((kind) => reactor.requisites[kind].includes(step.key)).map(
          (kind): [typeof kind, string] => [kind, reactionKeyOf(reactor)],
        ),
      );
    return {
      id,
      kind: thing.kind,
      key,
      name: name === key ? undefined : name,
      function: step.function,
      sls: step.sls,
      created,
      removal: isSecret ? undefined : thing.removal,
      furtherArgs: known?.furtherArgs,
      fingerprints: created ? known?.fingerprints : undefined,
      reactors: reactors.length > 0 ? reactors : undefined,
      deferred: tree.usesOutputs(step) ? reactionKeyOf(step) : undefined,
      byState: byState || undefined,
    };
  }
}
