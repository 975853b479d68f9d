import pLimit, { type LimitFunction } from 'p-limit';
import type { Compiler } from '../../compile/index.js';
import { outlineOf } from '../../compile/link/outline.js';
import { isBareCommand } from '../../compile/link/sequences.js';
import type { Step, Wait } from '../../compile/model/plan.js';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import { readerFor } from '../access/reader.js';
import type { ResultWithOutput } from '../host/results.js';
import { verdictAfter, type Open } from '../fleet/visit-hosts.js';
import type { CrossHost } from '../host/cross-host.js';
import { runHost, type HostRunContext } from '../host/run-host.js';
import { withRequisites } from '../host/with-requisites.js';
import type { Delegates } from './delegates.js';
import { FleetProgress } from './progress.js';
import { jobsThatChanged } from './stamps.js';
import { describeEnd, describeSelector, isReaction, resolveWaits, type Finding } from './waits.js';

export interface RemoteCheckOptions extends HostRunContext {
  readonly inventory: Inventory;
  /** Where a step is looked for, in order: the host's own states, and then those of `--state`. */
  readonly compilers: readonly Compiler[];
  readonly delegates: Delegates;
  readonly parallel: number;
  readonly isTarget: (host: string) => boolean;
}

const keyOf = (host: string, { steps, needsOutput }: Wait): string =>
  [host, steps?.by, steps?.text, steps?.instance, needsOutput].join('\0');

/** Checks awaited steps, as `plan` would, on hosts where this run does not run them. It changes nothing there. */
export class RemoteChecks {
  private readonly findings = new Map<string, Promise<Finding>>();
  /** For each check: the checks that its steps have waited for in turn. */
  private readonly awaited = new Map<string, Set<string>>();
  private readonly limit: LimitFunction;

  constructor(private readonly options: RemoteCheckOptions) {
    this.limit = pLimit(options.parallel);
  }

  /** Each host is checked once for each requisite, however many hosts wait for it. */
  check(name: string, wait: Wait, open: Open): Promise<Finding> {
    return this.findings.get(keyOf(name, wait)) ?? this.limit(() => this.checkOnce(name, wait, open));
  }

  private async checkOnce(name: string, wait: Wait, open: Open): Promise<Finding> {
    const host = this.options.inventory.hosts.get(name);
    if (!host || (!wait.steps && !isReaction(wait))) return {};
    const key = keyOf(name, wait);
    const finding = this.findings.get(key) ?? this.visit(host, wait, open);
    this.findings.set(key, finding);
    return finding;
  }

  /** Answers the waits of the steps in the check `from` with further checks. The schedule has not seen these waits. */
  private waitsOf(host: string, from: string, open: Open): CrossHost['waitFor'] {
    const { job, parallel } = this.options;
    const awaited = new Set<string>();
    this.awaited.set(from, awaited);
    // The check that waits holds a place of `this.limit`, which may be the only one.
    const limit = pLimit(parallel);
    const check = async (name: string, wait: Wait): Promise<Finding> => {
      const key = keyOf(name, wait);
      if (this.leadsTo(key, from))
        return { unmet: `${describeSelector(wait.steps)} on ${name}, which is in a cycle of requisites` };
      awaited.add(key);
      return limit(() => this.checkOnce(name, wait, open));
    };
    const progress = new FleetProgress([], () => undefined);
    const context = { progress, schedule: { lacking: new Map() }, job, isPartial: false, check };
    return (step, own) => resolveWaits(step, { host, stepAside: (wait) => wait() }, own, context);
  }

  private leadsTo(start: string, end: string): boolean {
    const reached = new Set([start]);
    for (const key of reached) for (const next of this.awaited.get(key) ?? []) reached.add(next);
    return reached.has(end);
  }

  private async visit(host: InventoryHost, wait: Wait, open: Open): Promise<Finding> {
    let session: Session | undefined;
    try {
      session = await open(host, { peek: { stateDir: host.stateDir } });
      return await this.checkOn(host, session, wait, open);
    } catch (thrown) {
      const verdict = verdictAfter(thrown);
      const unmet = `${describeSelector(wait.steps)} on ${host.name}, which ${describeEnd(verdict)}: ${verdict.error?.message ?? ''}`;
      return wait.steps ? { unmet, cause: { host: host.name } } : {};
    } finally {
      await session?.close();
    }
  }

  private async checkOn(host: InventoryHost, session: Session, wait: Wait, open: Open): Promise<Finding> {
    const { compilers, delegates, isTarget } = this.options;
    const { stamps, lockOwner } = session.stateFolder.snapshot;
    // A run that is under way there may not have made its change yet. The next run here reacts to it.
    const jobsOf = (steps?: readonly Pick<Step, 'key'>[]): string[] =>
      jobsThatChanged(stamps, steps).filter((job) => job !== lockOwner?.job);
    if (!wait.steps) return { jobs: jobsOf() };

    let refusal: string | undefined;
    for (const compiler of compilers) {
      const compiled = await compiler.compile(host, session.facts, readerFor(session));
      if (!compiled.ok) refusal = compiled.problems[0]?.message;
      const named = compiled.ok && outlineOf(compiled.plan, compiled.states).find(wait.steps);
      if (!named) continue;
      const whole = compiled.plan;
      const needed = withRequisites(whole, named);
      const steps = whole.filter(({ key }) => needed.has(key));
      // A bare command counts as met, unless its output is needed: only a run on its host can give that.
      const used = new Set(steps.flatMap(({ outputs }) => outputs?.keys ?? []));
      if (wait.needsOutput) for (const { key } of named) used.add(key);
      const plan = steps.filter((step) => used.has(step.key) || !isBareCommand(step));
      const results = new Map<string, ResultWithOutput | undefined>();
      const crossHost = {
        waitFor: this.waitsOf(host.name, keyOf(host.name, wait), open),
        route: delegates.routeFor(host.name, open),
        stampsFor: () => Promise.resolve([]),
        finished: ({ key }: Step, result?: ResultWithOutput) => void results.set(key, result),
      };
      const context = { ...this.options, dryRun: true, diff: false, emit: () => undefined };
      await runHost(host, session, { plan, whole, isComplete: false, crossHost }, context);
      const wrong = named
        .map(({ key }) => results.get(key))
        .find(
          (result) =>
            result && (result.status !== 'ok' || (wait.needsOutput && result.uncertain && !result.output)),
        );
      if (!wrong) return { jobs: jobsOf(named), steps: named.map(({ key }) => results.get(key)) };
      const advice = isTarget(host.name)
        ? `Apply that step to ${host.name}`
        : `Add ${host.name} to the targets`;
      const comment = wrong.comment.split('\n', 1).join('');
      return {
        unmet: `${wrong.id} (${wrong.function}) on ${host.name}, which is not right (${comment}). ${advice}`,
        cause: { host: host.name, id: wrong.id },
      };
    }
    if (refusal === undefined) return undefined;
    return {
      unmet: `${describeSelector(wait.steps)} on ${host.name}, whose states do not compile: ${refusal}`,
      cause: { host: host.name },
    };
  }
}
