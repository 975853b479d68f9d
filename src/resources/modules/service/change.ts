import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import {
  bringsUp,
  isMasked,
  type ServiceAction,
  type ServiceStatus,
  type Trigger,
} from '../../../platform/api/services.js';
import {
  change,
  failed,
  failureOf,
  succeeded,
  unchanged,
  type Change,
  type Changes,
  type Outcome,
} from '../../api/verdict.js';

type ServiceState = Pick<ServiceStatus, 'state' | 'boot' | 'triggers'>;

/** For each action, its past tense and the state that it leaves the service in. */
const ACTIONS: Readonly<Record<ServiceAction, readonly [past: string, leaves: Partial<ServiceState>]>> = {
  start: ['started', { state: 'running' }],
  stop: ['stopped', { state: 'stopped' }],
  restart: ['restarted', { state: 'running' }],
  reload: ['reloaded', { state: 'running' }],
  enable: ['enabled', { boot: 'enabled' }],
  disable: ['disabled', { boot: 'disabled' }],
  mask: ['masked', { boot: 'masked' }],
  'mask until reboot': ['masked', { boot: 'masked until reboot' }],
  unmask: ['unmasked', {}],
  'unmask until reboot': ['unmasked', {}],
};

const pastOf = (actions: readonly ServiceAction[]): string =>
  `${actions.map((action) => ACTIONS[action][0]).join(' and ')} it`;

export const noSuchService = (name: string): string =>
  `The host has no service "${name}". Install it in an earlier step.`;

/** The service's status. Throws if its init script cannot say whether it is running. */
export async function knownStatus(host: Host, name: string): Promise<ServiceStatus> {
  const status = await host.services().status(name);
  if (status.state !== 'unknown') return status;
  throw new HostError(
    `The init script of ${name} does not say whether it runs (${status.detail}). Give it a "status" action.`,
  );
}

/** The actions that make the service start at boot, or not, as `enable` asks. */
export function bootActions(
  { boot, triggers = [] }: ServiceStatus,
  enable: boolean | undefined,
): ServiceAction[] {
  if (enable === true && boot !== 'enabled' && boot !== 'fixed') return ['enable'];
  const startsAtBoot = boot === 'enabled' || triggers.some(({ isEnabled }) => isEnabled);
  return enable === false && startsAtBoot ? ['disable'] : [];
}

/** A remark for the step's comment, if `enable` is given for a service that cannot be enabled or disabled. */
export const bootRemark = ({ boot, detail }: ServiceStatus, enable: boolean | undefined): string =>
  enable !== undefined && boot === 'fixed' ? ` (${detail}: it can be neither enabled nor disabled)` : '';

/** A change that runs `actions`. It succeeds if the service manager then reports the expected state. */
export async function serviceChange(
  host: Host,
  name: string,
  actions: readonly ServiceAction[],
  { remark = '', settleSeconds }: { readonly remark?: string; readonly settleSeconds?: number } = {},
): Promise<Change> {
  const [before, operations] = await Promise.all([
    host.services().status(name),
    host.services().operations(actions, name, settleSeconds),
  ]);
  const unmasks = actions.some((action) => action.startsWith('unmask'));
  const disablesOnlyTriggers = actions.includes('disable') && before.boot !== 'enabled' && !unmasks;
  const wanted = actions
    .filter((action) => action !== 'disable' || !disablesOnlyTriggers)
    .reduce<Partial<ServiceState>>((all, action) => ({ ...all, ...ACTIONS[action][1] }), {});
  const triggers = before.triggers?.map((trigger) => ({
    ...trigger,
    isActive: trigger.isActive && !actions.includes('stop'),
    isEnabled: trigger.isEnabled && !actions.includes('disable'),
  }));
  const reaction = actions.find((action) => action === 'restart' || action === 'reload');
  const events = reaction && { [ACTIONS[reaction][0]]: true };
  const done = `${pastOf(actions)}${remark}`;

  function faultOf(after: ServiceStatus): string | undefined {
    if (unmasks && isMasked(after)) return `${name} is still masked.`;
    if (wanted.state && after.state !== wanted.state)
      return `${name} is not ${wanted.state} (${after.detail}).`;
    // A start or restart resets the manager's count of automatic restarts, but a reload does not.
    if (wanted.state === 'running' && after.revivals > (reaction === 'reload' ? before.revivals : 0))
      return `${name} keeps dying, and is restarted by its manager.`;
    if (wanted.boot && after.boot !== wanted.boot && after.boot !== 'fixed')
      return `${name} is not ${wanted.boot} (${after.detail}).`;
    const [astray] = Object.keys(triggerDifferences({ ...after, triggers }, after));
    // A start may bring up a trigger that the service requires, and enabling it may enable one.
    return astray && !actions.some((action) => bringsUp(action) || action === 'enable')
      ? `${astray}, which triggers ${name}, did not follow it.`
      : undefined;
  }

  function outcomeFor(after: ServiceStatus): Outcome {
    if (!wanted.boot || after.boot !== 'fixed')
      return succeeded(done, { ...differences(before, after), ...events });
    // The service cannot be enabled or disabled, which showed only after acting. Report just the other actions.
    const others = actions.filter((action) => !ACTIONS[action][1].boot);
    if (others.length === 0) return unchanged(`nothing to do${bootRemark(after, true)}`);
    const changes = differences(before, unmasks ? after : { ...after, boot: before.boot });
    return succeeded(pastOf(others) + bootRemark(after, true), changes);
  }

  return change({
    todo: `${actions.map((action) => action.replace(' until reboot', '')).join(' and ')} it`,
    done,
    changes: {
      ...(unmasks && { boot: { old: before.boot, new: 'unmasked' } }),
      ...differences(before, { ...before, ...wanted, triggers }),
      ...events,
    },
    operations,
    transient: actions.every((action) => action === reaction),
    async after(now, results) {
      const after = await now.services().status(name);
      const problems = [faultOf(after), failureOf(results)].filter(Boolean);
      if (problems.length === 0) return outcomeFor(after);
      const log = wanted.state && (await now.services().log(name));
      return failed([...problems, log].filter(Boolean).join('\n'), differences(before, after));
    },
  });
}

function differences(before: ServiceState, after: ServiceState): Changes {
  // A move between two states other than "running", such as after a failed start, is not reported as a change.
  const moved = before.state !== after.state && [before.state, after.state].includes('running');
  const calmed = before.state === 'unsettled' && after.state === 'stopped';
  return {
    ...((moved || calmed) && { state: { old: before.state, new: after.state } }),
    ...(before.boot !== after.boot && { boot: { old: before.boot, new: after.boot } }),
    ...triggerDifferences(before, after),
  };
}

/** systemd forgets a trigger that is stopped and disabled, so one that is not listed is both. */
function triggerDifferences(before: ServiceState, after: ServiceState): Changes {
  const wordsFor = (trigger: Trigger | undefined): string =>
    `${trigger?.isActive ? 'active' : 'stopped'}, ${trigger?.isEnabled ? 'enabled' : 'disabled'}`;
  return Object.fromEntries(
    (before.triggers ?? []).flatMap((trigger) => {
      const [old, now] = [
        wordsFor(trigger),
        wordsFor(after.triggers?.find(({ name }) => name === trigger.name)),
      ];
      return old === now ? [] : [[trigger.name, { old, new: now }]];
    }),
  );
}
