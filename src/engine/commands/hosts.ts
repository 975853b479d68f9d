import { describeHost, routeOf, type HostDescription, type InventoryHost } from '../../inventory/index.js';
import { InputError } from '../../input/problem.js';
import { createTransports } from '../../transport/index.js';
import { ConnectionError } from '../../transport/transport.js';
import { hostsOf, type Targeting } from '../fleet/targets.js';
import { inOrderOf } from '../fleet/visit-hosts.js';
import { withMasking } from '../events/masking.js';
import type { Project } from '../../project/open.js';
import type { Survey } from './collect.js';

/** The selection with its settings and vars, and where each came from. Only a target about facts connects. */
export function listHosts(project: Project, options: Targeting): Promise<Survey<HostDescription>> {
  const { inventory, secrets } = project;
  const { choose } = createTransports();
  async function describe(host: InventoryHost): Promise<[string, HostDescription]> {
    if (host.error) return [host.name, describeHost(inventory, host.name, { showSecrets: secrets.shown })];
    const route = await routeOf(host).catch((error: unknown) => {
      throw error instanceof ConnectionError
        ? new InputError('inventory', { message: `${host.name}: ${error.message}` })
        : error;
    });
    const choice = await choose(route.login);
    return [host.name, describeHost(inventory, host.name, { route, choice, showSecrets: secrets.shown })];
  }
  return withMasking(secrets, async () => {
    const hosts = await hostsOf(project, options);
    return {
      version: 1,
      error: null,
      hosts: inOrderOf(hosts, new Map(await Promise.all(hosts.map(describe)))),
    };
  });
}
