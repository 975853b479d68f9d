import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { isMasked } from '../../../platform/api/services.js';
import { defineState } from '../../api/state.js';
import { serviceThings } from './things.js';
import { forUser, user } from './user.js';
import { cannot, right, type Verdict } from '../../api/verdict.js';
import { anyServiceName } from './arguments.js';
import { bootActions, bootRemark, noSuchService, serviceChange } from './change.js';

export async function bootVerdict(host: Host, name: string, enable: boolean): Promise<Verdict> {
  const status = await host.services().status(name);
  if (status.state === 'missing')
    return enable ? cannot(noSuchService(name)) : right('the host has no such service');
  if (enable && isMasked(status)) return cannot(`${name} is masked. Use service.unmasked first.`);
  const actions = bootActions(status, enable);
  if (actions.length > 0) return serviceChange(host, name, actions);
  return right(
    status.boot === 'fixed' ? `nothing to do${bootRemark(status, enable)}` : `it is ${status.boot}`,
  );
}

export const serviceEnabled = defineState({
  name: 'service.enabled',
  summary: 'A service starts at boot. Whether it runs now is left as it is.',
  example: 'cron:\n  service.enabled: []\n',
  platforms: ['posix', 'windows'],
  feature: 'services',
  effects: 'commands',
  schema: z.strictObject({ name: anyServiceName, user }),
  owns: ({ name, user }) => serviceThings({ name, user }, { enabled: true }),
  check: forUser(true, ({ name }, host) => bootVerdict(host, name, true)),
});

export const serviceDisabled = defineState({
  name: 'service.disabled',
  summary: 'A service does not start at boot. Whether it runs now is left as it is.',
  example: 'bluetooth:\n  service.disabled: []\n',
  platforms: ['posix', 'windows'],
  feature: 'services',
  effects: 'commands',
  schema: z.strictObject({ name: anyServiceName, user }),
  owns: ({ name, user }) => serviceThings({ name, user }, { enabled: false }),
  check: forUser(false, ({ name }, host) => bootVerdict(host, name, false)),
});
