import { z } from 'zod';
import { hasActiveTrigger, isMasked, type ServiceAction } from '../../../platform/api/services.js';
import { duration } from '../../../input/schema/duration.js';
import { posixOnly } from '../../api/platform-rules.js';
import { defineState } from '../../api/state.js';
import { serviceThings } from './things.js';
import { forUser, user } from './user.js';
import { cannot, right } from '../../api/verdict.js';
import { enable, anyServiceName } from './arguments.js';
import { bootActions, bootRemark, knownStatus, noSuchService, serviceChange } from './change.js';

const masked = (name: string): string =>
  `${name} is masked. Set "unmask: true", or use service.unmasked first.`;

export const serviceRunning = defineState({
  name: 'service.running',
  summary:
    'Its manager says that a service is running. Under `watch` or `listen` it is restarted or reloaded.',
  example: 'nginx:\n  service.running:\n    - enable: true\n    - reload: true\n',
  platforms: ['posix', 'windows'],
  feature: 'services',
  effects: 'commands',
  loadsRequiredFiles: true,
  schema: z.strictObject({
    name: anyServiceName,
    user,
    enable,
    reload: posixOnly(z.boolean()).default(false).describe('React with a reload instead of a restart.'),
    force: z.boolean().default(false).describe('With `reload`, restart a service that cannot reload.'),
    full_restart: z.boolean().default(false).describe('React with a restart, even with `reload`.'),
    init_delay: duration
      .optional()
      .describe('How long to wait after starting it, before asking whether it runs. At most 1s without it.'),
    unmask: posixOnly(z.boolean()).default(false).describe('Unmask it first, if it is masked.'),
    unmask_runtime: posixOnly(z.boolean())
      .default(false)
      .describe('The same, only for a mask that lasts until reboot.'),
  }),
  prepare: (args) => ({ ...args, settleSeconds: args.init_delay && args.init_delay / 1000 }),
  owns: ({ name, user, enable }) =>
    serviceThings({ name, user }, { running: true, enabled: enable, masked: false }),
  check: forUser(true, async ({ name, enable, unmask, unmask_runtime, settleSeconds }, host) => {
    const status = await knownStatus(host, name);
    if (status.state === 'missing') return cannot(noSuchService(name));
    const actions: ServiceAction[] = bootActions(status, enable);
    if (status.state !== 'running') actions.push('start');
    const remark = bootRemark(status, enable);
    if (isMasked(status) && (unmask || (unmask_runtime && status.boot !== 'masked'))) {
      // A masked service does not show whether it is enabled, so `enable: false` always disables it.
      actions.unshift('unmask', ...(enable === false ? ['disable' as const] : []));
    } else if (isMasked(status)) {
      return actions.length > 0 ? cannot(masked(name)) : right('it is running, though it is masked');
    }
    if (actions.length === 0) return right(`it is running${remark}`);
    const bringUp = await serviceChange(host, name, actions, { remark, settleSeconds });
    // A start leaves an open socket as it is, so that still needs the restart.
    return { ...bringUp, coversReaction: actions.includes('start') && !hasActiveTrigger(status) };
  }),
  react: forUser(true, async ({ name, reload, force, full_restart, settleSeconds }, host) => {
    const status = await knownStatus(host, name);
    if (status.state === 'missing') return cannot(noSuchService(name));
    if (isMasked(status)) return cannot(masked(name));
    const reloads = reload && !full_restart && status.state === 'running';
    if (reloads && !status.canReload && !force)
      return cannot(`${name} cannot reload. Remove "reload: true" to restart it instead.`);
    return serviceChange(host, name, [reloads && status.canReload ? 'reload' : 'restart'], { settleSeconds });
  }),
});
