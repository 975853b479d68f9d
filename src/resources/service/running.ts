import { z } from 'zod';
import type { Host } from '../../platform/host.js';
import type { ServiceAction, ServiceStatus } from '../../platform/services.js';
import { defineState } from '../state.js';
import {
  cannot,
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Change,
  type Changes,
} from '../verdict.js';

const PAST: Readonly<Record<ServiceAction, string>> = {
  start: 'started',
  stop: 'stopped',
  restart: 'restarted',
  reload: 'reloaded',
  enable: 'enabled',
  disable: 'disabled',
};

export const serviceRunning = defineState({
  name: 'service.running',
  summary:
    'Its manager says that a service is running. Under `watch` or `listen` it is restarted or reloaded.',
  example: 'nginx:\n  service.running:\n    - enable: true\n    - reload: true\n',
  platforms: ['posix'],
  schema: z.strictObject({
    name: z
      .string()
      .regex(/^\w[\w:.@\\-]*$/, 'must be the name of one service')
      .refine((name) => !/@(?:\.\w+)?$/.test(name), 'must name an instance after the "@"')
      .describe('The service.'),
    enable: z.boolean().optional().describe('Whether it starts at boot. Without it, that is left as it is.'),
    reload: z.boolean().default(false).describe('React with a reload instead of a restart.'),
  }),
  async check({ name, enable }, host) {
    const status = await host.services().status(name);
    const { state, boot } = status;
    if (state === 'missing')
      return cannot(`The host has no service "${name}". Install it in an earlier step.`);
    const actions: ServiceAction[] = state === 'running' ? [] : ['start'];
    if (enable === true && boot !== 'enabled' && boot !== 'fixed') actions.unshift('enable');
    if (enable === false && boot === 'enabled') actions.unshift('disable');
    if (actions.length === 0) {
      const fixed = enable !== undefined && boot === 'fixed';
      return right(
        fixed ? `it is running (${status.detail}: it can be neither enabled nor disabled)` : 'it is running',
      );
    }
    if (boot === 'masked') return cannot(`${name} is masked. Unmask it first.`);
    return {
      ...(await serviceChange(host, name, actions, status)),
      coversReaction: actions.includes('start'),
    };
  },
  async react({ name, reload }, host) {
    const status = await host.services().status(name);
    if (status.state !== 'running') return serviceChange(host, name, ['restart'], status);
    if (reload && !status.canReload)
      return cannot(`${name} cannot reload. Remove "reload: true" to restart it instead.`);
    return serviceChange(host, name, [reload ? 'reload' : 'restart'], status);
  },
});

async function serviceChange(
  host: Host,
  name: string,
  actions: ServiceAction[],
  before: ServiceStatus,
): Promise<Change> {
  const operations = await Promise.all(actions.map((action) => host.services().operations(action, name)));
  const done = `${actions.map((action) => PAST[action]).join(' and ')} it`;
  const bootAction = actions.find((action) => action === 'enable' || action === 'disable');
  const boot = bootAction ? (bootAction === 'enable' ? 'enabled' : 'disabled') : before.boot;
  const reaction = actions.find((action) => action === 'restart' || action === 'reload');
  const changes = {
    ...differences(before, { state: 'running', boot }),
    ...(reaction && { [PAST[reaction]]: true }),
  };
  return change({
    todo: `${actions.join(' and ')} it`,
    done,
    changes,
    operations: operations.flat(),
    async after(now, results) {
      const services = now.services();
      const after = await services.status(name);
      // Starting it on purpose sets the count back.
      const revivals = actions.includes('start') || reaction === 'restart' ? 0 : before.revivals;
      const problems = [failureOf(results)];
      if (after.state !== 'running') problems.unshift(`${name} is not running (${after.detail}).`);
      else if (after.revivals > revivals)
        problems.unshift(`${name} keeps dying, and is restarted by its manager.`);
      else if (bootAction && after.boot !== boot)
        problems.unshift(`${name} is not ${boot} (${after.detail}).`);
      if (!problems.some(Boolean)) return succeeded(done, changes);
      return failed(
        [...problems, await services.log(name)].filter(Boolean).join('\n'),
        differences(before, after),
      );
    },
  });
}

const differences = (before: ServiceStatus, after: Pick<ServiceStatus, 'state' | 'boot'>): Changes => ({
  ...(before.state !== after.state && { state: { old: before.state, new: after.state } }),
  ...(before.boot !== after.boot && { boot: { old: before.boot, new: after.boot } }),
});
