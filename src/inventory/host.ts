import type { ValueMap } from '../input/value.js';
import type { PlatformName } from '../platform/api/facts.js';
import type { Login, Password } from '../transport/transport.js';
import type { HostRoute } from './route.js';
import type { Layer } from './settings.js';

/** One host, with the settings of `defaults`, its groups, its own entry and `--var` merged. */
export interface InventoryHost {
  readonly name: string;
  /** The login from the inventory alone. `routeOf` adds the SSH configuration and the jump hosts. */
  readonly login: Login;
  readonly route?: () => Promise<HostRoute>;
  readonly sudo: boolean;
  readonly sudoPassword?: Password;
  readonly platform?: PlatformName;
  readonly stateDir?: string;
  /** In the order in which their settings apply. */
  readonly groups: readonly string[];
  readonly vars: ValueMap;
  /** Where the settings and vars were written, lowest precedence first. Absent for a host made in code. */
  readonly layers?: readonly Layer[];
}

/**
 * Resolves how a host is reached, once per host. A host made in code just uses its `login`. Rejects with a
 * ConnectionError.
 */
export const routeOf = ({ route, login }: InventoryHost): Promise<HostRoute> =>
  route?.() ?? Promise.resolve({ login });

export interface Inventory {
  /** In written order. */
  readonly hosts: ReadonlyMap<string, InventoryHost>;
  /** The names of each group's hosts. */
  readonly groups: ReadonlyMap<string, readonly string[]>;
}
