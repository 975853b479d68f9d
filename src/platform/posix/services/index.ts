import type { Facts } from '../../api/facts.js';
import type { Ask } from '../../api/probe.js';
import type { ServiceManager } from '../../api/services.js';
import { openrc } from './openrc.js';
import { systemd } from './systemd.js';
import { sysvinit } from './sysvinit.js';

export function services(ask: Ask, { init }: Facts): ServiceManager {
  if (init === 'systemd') return systemd(ask);
  // A container that runs no init system still has its packages' scripts.
  return init === 'openrc' ? openrc(ask) : sysvinit(ask);
}
