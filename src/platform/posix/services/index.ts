import type { Facts } from '../../api/facts.js';
import { HostError, type Ask } from '../../api/probe.js';
import type { ServiceManager, UserAccess } from '../../api/services.js';
import { serviceManagerOf } from '../systems.js';
import { openrc } from './openrc.js';
import { systemd } from './systemd.js';
import { userScope } from './systemd-user.js';
import { sysvinit } from './sysvinit.js';

export function services(ask: Ask, facts: Facts, user?: UserAccess): ServiceManager {
  const init = serviceManagerOf(facts);
  if (init === 'systemd') return systemd(ask, user && userScope(user));
  if (user)
    throw new HostError(
      'Only systemd runs services for a user, and this host does not run it. Remove "user".',
    );
  return init === 'openrc' ? openrc(ask) : sysvinit(ask);
}
