import { randomBytes } from 'node:crypto';
import type { Step } from '../../compile/model/plan.js';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import type { HostRunContext } from '../host/run-host.js';
import type { Approval, ApprovedStep } from './approval.js';
import { observeDryRun, pendingReloads, titleOf, type DryRun } from './dry-run.js';
import { Fingerprints } from './fingerprints.js';
import type { Review, ReviewedPlan } from './review.js';

/** Notes what a dry run shows, as an Approval. */
export class PlanRecorder implements Review {
  private readonly salt = randomBytes(24).toString('base64url');
  private readonly hosts = new Map<string, Approval['hosts'][number]>();
  private readonly fingerprints: Fingerprints;

  constructor(inventory: Inventory) {
    this.fingerprints = new Fingerprints(this.salt, inventory);
  }

  get approval(): Approval {
    return { salt: this.salt, hosts: [...this.hosts.values()] };
  }

  async begin(hosts: readonly InventoryHost[]): Promise<void> {
    const addresses = await Promise.all(hosts.map((host) => this.fingerprints.ofAddress(host)));
    for (const [index, { name }] of hosts.entries())
      this.hosts.set(name, { name, address: addresses[index] ?? '' });
  }

  async runHost(
    host: InventoryHost,
    session: Session,
    plan: ReviewedPlan,
    context: HostRunContext,
  ): Promise<HostVerdict> {
    const { fingerprints } = this;
    const inputs = new Map<string, string>();
    for (const step of plan.plan) inputs.set(step.key, await fingerprints.ofInputs(step));
    const reloads = pendingReloads(session).map(({ key }) => fingerprints.of(key));
    const dryRun = await observeDryRun(host, session, plan, context, fingerprints);
    const entry = this.hosts.get(host.name);
    if (!entry || dryRun.verdict.error || context.stop?.aborted) return dryRun.verdict;

    const listeners = dryRun.seen.finished.filter(({ listenerOf }) => listenerOf !== undefined);
    const steps = [...plan.plan, ...listeners].map((step) => ({
      title: context.secrets.forRecords.mask(titleOf(step)),
      inputs: inputs.get(step.key),
      ...this.approve(step, dryRun),
    }));
    entry.run = { account: fingerprints.of(session.identity.uid), reloads, steps };
    return dryRun.verdict;
  }

  private approve(step: Step, { seen, parts, outdated }: DryRun): Omit<ApprovedStep, 'title' | 'inputs'> {
    const { fingerprints } = this;
    const result = seen.results.get(step.key);
    const awaited = step.waits?.map(({ key }) => ({ key, result: seen.results.get(key) }));
    const isUnjudged = result?.uncertain && result.uncertainAfter === undefined;
    const isUncertain = result?.uncertain ?? awaited?.some((each) => each.result?.uncertain);
    return {
      key: fingerprints.of(step.key),
      status: result?.status,
      shown: parts.get(step.key)?.map(({ fingerprint }) => fingerprint),
      paths: parts.get(step.key)?.flatMap(({ paths = [] }) => paths.map((path) => fingerprints.of(path))),
      uncertain: isUnjudged ? 'unjudged' : isUncertain ? 'judged' : undefined,
      commandsMayDiffer: outdated.has(step.key) || undefined,
      isLate: seen.late.has(step.key) || undefined,
      isAdopted: seen.adopted.has(step.key) || undefined,
      awaited: awaited?.map((each) => ({
        key: fingerprints.of(each.key),
        status: each.result?.status ?? 'ok',
      })),
      outputs: step.outputs?.keys.flatMap((key) => {
        const giver = seen.results.get(key);
        return giver?.output && !giver.uncertain
          ? { key: fingerprints.of(key), value: fingerprints.of(giver.output) }
          : [];
      }),
    };
  }
}
