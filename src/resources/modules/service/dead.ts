import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { hasActiveTrigger } from '../../../platform/api/services.js';
import { defineState } from '../../api/state.js';
import { serviceThings } from './things.js';
import { forUser, user } from './user.js';
import { right, type Verdict } from '../../api/verdict.js';
import { enable, anyServiceName } from './arguments.js';
import { bootActions, bootRemark, knownStatus, serviceChange } from './change.js';

const schema = z.strictObject({ name: anyServiceName, user, enable });

async function check({ name, enable }: z.output<typeof schema>, host: Host): Promise<Verdict> {
  const status = await knownStatus(host, name);
  if (status.state === 'missing') return right('the host has no such service');
  const actions = bootActions(status, enable);
  if (status.state !== 'stopped' || hasActiveTrigger(status)) actions.unshift('stop');
  const remark = bootRemark(status, enable);
  if (actions.length === 0) return right(`it is stopped${remark}`);
  return { ...(await serviceChange(host, name, actions, { remark })), coversReaction: true };
}

export const serviceDead = defineState({
  name: 'service.dead',
  summary: 'Its manager says that a service is stopped, or the host has no such service.',
  example: 'apache2:\n  service.dead:\n    - enable: false\n',
  platforms: ['posix', 'windows'],
  feature: 'services',
  effects: 'commands',
  schema,
  owns: ({ name, user, enable }) => serviceThings({ name, user }, { running: false, enabled: enable }),
  check: forUser(false, check),
  react: forUser(false, check),
});
