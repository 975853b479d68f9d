import type { Facts } from '../../api/facts.js';
import { HostError, type Ask } from '../../api/probe.js';
import type { ServiceManager, UserAccess } from '../../api/services.js';
import { openrc } from './openrc.js';
import { systemd } from './systemd.js';
import { userScope } from './systemd-user.js';
import { sysvinit } from './sysvinit.js';

export function services(ask: Ask, { init }: Facts, user?: UserAccess): ServiceManager {
  if (init === 'systemd') return systemd(ask, user && userScope(user));
  if (user)
    throw new HostError(
      'Only systemd runs services for a user, and this host does not run it. Remove "user".',
    );
  // A container that runs no init system still has its packages' scripts.
  return init === 'openrc' ? openrc(ask) : sysvinit(ask);
}
