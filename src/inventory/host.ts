import type { ValueMap } from '../source/value.js';
import type { PlatformName } from '../platform/facts.js';
import type { Login } from '../transport/transport.js';
import type { Layer } from './settings.js';

/** One host with all three levels of settings, and `--var`, applied. */
export interface InventoryHost {
  readonly name: string;
  readonly login: Login;
  readonly sudo: boolean;
  readonly platform?: PlatformName;
  readonly stateDir?: string;
  /** In the order in which their settings apply. */
  readonly groups: readonly string[];
  readonly vars: ValueMap;
  /** Where the settings and vars were written, the weakest first. Absent for a host made in code. */
  readonly layers?: readonly Layer[];
}

export interface Inventory {
  /** In written order. */
  readonly hosts: ReadonlyMap<string, InventoryHost>;
  /** The names of each group's hosts. */
  readonly groups: ReadonlyMap<string, readonly string[]>;
}
