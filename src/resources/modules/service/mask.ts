import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { isMasked } from '../../../platform/api/services.js';
import { defineState } from '../../api/state.js';
import { maskWants, serviceThings } from './things.js';
import { forUser, user } from './user.js';
import { right, type Verdict } from '../../api/verdict.js';
import { serviceName } from './arguments.js';
import { serviceChange } from './change.js';

export async function maskVerdict(host: Host, name: string, runtime: boolean): Promise<Verdict> {
  const status = await host.services().status(name);
  if (status.boot === 'masked' || (runtime && isMasked(status))) return right(`it is ${status.boot}`);
  return serviceChange(host, name, [runtime ? 'mask until reboot' : 'mask']);
}

export async function unmaskVerdict(host: Host, name: string, runtime: boolean): Promise<Verdict> {
  const status = await host.services().status(name);
  if (!isMasked(status)) return right('it is not masked');
  if (runtime && status.boot === 'masked') return right('its mask is a lasting one, which "runtime" leaves');
  return serviceChange(host, name, [runtime ? 'unmask until reboot' : 'unmask']);
}

export const serviceMasked = defineState({
  name: 'service.masked',
  summary: 'Nothing can start a systemd unit. One that is running is not stopped.',
  example: 'avahi-daemon:\n  service.masked: []\n',
  platforms: ['posix'],
  feature: 'services',
  effects: 'commands',
  schema: z.strictObject({
    name: serviceName,
    user,
    runtime: z.boolean().default(false).describe('Mask it only until the next boot.'),
  }),
  owns: ({ name, user, runtime }) => serviceThings({ name, user }, maskWants(runtime, true)),
  check: forUser(false, ({ name, runtime }, host) => maskVerdict(host, name, runtime)),
});

export const serviceUnmasked = defineState({
  name: 'service.unmasked',
  summary: 'A service is not masked.',
  example: 'avahi-daemon:\n  service.unmasked: []\n',
  platforms: ['posix'],
  feature: 'services',
  effects: 'commands',
  schema: z.strictObject({
    name: serviceName,
    user,
    runtime: z.boolean().default(false).describe('Remove only a mask that lasts until the next boot.'),
  }),
  owns: ({ name, user, runtime }) => serviceThings({ name, user }, maskWants(runtime, false)),
  check: forUser(false, ({ name, runtime }, host) => unmaskVerdict(host, name, runtime)),
});
