import { InputError } from '../../input/problem.js';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import { runHost, type HostRunContext } from '../host/run-host.js';
import { ApprovalGate } from './approval-gate.js';
import type { Approval } from './approval.js';
import { pendingReloads } from './dry-run.js';
import { Fingerprints } from './fingerprints.js';
import { HostApproval } from './host-approval.js';
import { Observer } from './observer.js';
import { recheck } from './recheck.js';
import type { Review, ReviewedPlan } from './review.js';
import { SharedChanges } from './shared-changes.js';

const MOST_NAMED = 20;
const REMEDY = 'Make a new plan, and review that.';

/** Lets a run do only what an Approval holds. */
export class PlanEnforcer implements Review {
  private readonly hosts: ReadonlyMap<string, Approval['hosts'][number]>;
  private readonly fingerprints: Fingerprints;
  private readonly shared = new SharedChanges();

  constructor({ salt, hosts }: Approval, inventory: Inventory) {
    this.hosts = new Map(hosts.map((host) => [host.name, host]));
    this.fingerprints = new Fingerprints(salt, inventory);
  }

  async begin(hosts: readonly InventoryHost[]): Promise<void> {
    const selected = new Set(hosts.map(({ name }) => name));
    const lines = await Promise.all(
      hosts.map(async (host) => {
        const saved = this.hosts.get(host.name);
        if (!saved) return [`${host.name} is selected by its targets, but was not planned`];
        const isSame = saved.address === (await this.fingerprints.ofAddress(host));
        return isSame ? [] : [`${host.name} leads to another address, port or jump host`];
      }),
    );
    for (const name of this.hosts.keys())
      if (!selected.has(name)) lines.push([`${name} was planned, but is not selected by its targets`]);
    if (lines.flat().length > 0) throw planForOtherHosts(lines.flat());
  }

  async runHost(
    host: InventoryHost,
    session: Session,
    plan: ReviewedPlan,
    context: HostRunContext,
  ): Promise<HostVerdict> {
    const { fingerprints, shared } = this;
    const run = this.hosts.get(host.name)?.run;
    if (!run)
      return stale(
        'The plan has no steps for this host, which it did not get through. Nothing was changed.',
        [],
      );
    const approval = new HostApproval(run, plan.plan, fingerprints);
    const differences = await approval.differences();
    if (run.account !== fingerprints.of(session.identity.uid))
      differences.unshift('the steps would run as another user');
    if (differences.length > 0)
      return stale(
        'The tree, the inventory, a secret or a fact has changed since the plan. Nothing was changed.',
        differences,
      );

    const moves = await recheck(host, session, plan, context, { approval, shared });
    if (!Array.isArray(moves)) return moves;
    for (const { key, title } of pendingReloads(session))
      if (!run.reloads.includes(fingerprints.of(key)))
        moves.push(`"${title}" is pending, which the plan did not show`);
    if (moves.length > 0) return stale('The host has changed since the plan. Nothing was changed.', moves);
    if (context.dryRun) return runHost(host, session, plan, context);

    const seen = new Observer(plan.crossHost);
    const gate = new ApprovalGate(host.name, approval, seen, shared);
    const recompile: ReviewedPlan['recompile'] = async () => gate.recompiled(await plan.recompile?.());
    const verdict = await runHost(
      host,
      session,
      { ...plan, crossHost: seen.crossHost, gate, recompile },
      context,
    );
    if (gate.refusal === undefined || verdict.error) return verdict;
    return stale('The host stopped at a step that the plan does not approve.', [gate.refusal]);
  }
}

export const planForOtherHosts = (lines: readonly string[]): InputError =>
  new InputError('stale-plan', {
    message: listing('The plan is for other hosts. Nothing was changed.', lines),
  });

const stale = (heading: string, lines: readonly string[]): HostVerdict => ({
  status: 'failed',
  error: { code: 'stale-plan', message: listing(heading, lines) },
});

function listing(heading: string, lines: readonly string[]): string {
  const more = lines.length > MOST_NAMED ? [`and ${lines.length - MOST_NAMED} more`] : [];
  return [heading, ...[...lines.slice(0, MOST_NAMED), ...more].map((line) => `- ${line}`), REMEDY].join('\n');
}
