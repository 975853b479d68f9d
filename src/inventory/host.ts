import type { InputError, Problem } from '../input/problem.js';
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
  /** Whom steps run as, with `sudo`. Absent for root. */
  readonly sudoUser?: string;
  readonly sudoPassword?: Password;
  readonly platform?: PlatformName;
  readonly stateDir?: string;
  /** The name under which the host remembers what the top file gives it. */
  readonly project?: string;
  /** In the order in which their settings apply. */
  readonly groups: readonly string[];
  readonly vars: ValueMap;
  /** Where the settings and vars were written, lowest precedence first. Absent for a host made in code. */
  readonly layers?: readonly Layer[];
  /** Why the host cannot be used: it has a connection variable of Ansible's that tssh cannot honour. */
  readonly error?: InputError;
  /** The vars with Jinja still in them, for a host that has vars from Ansible. */
  readonly writtenVars?: () => ValueMap;
}

/**
 * Resolves how a host is reached, once per host. A host made in code just uses its `login`. Rejects with a
 * ConnectionError, or with the host's `error`.
 */
export const routeOf = ({ route, login }: InventoryHost): Promise<HostRoute> =>
  route?.() ?? Promise.resolve({ login });

export interface Inventory {
  /** In written order. */
  readonly hosts: ReadonlyMap<string, InventoryHost>;
  /** The names of each group's hosts. */
  readonly groups: ReadonlyMap<string, readonly string[]>;
  /** What is probably a mistake, but stops nothing. */
  readonly warnings?: readonly Problem[];
}
