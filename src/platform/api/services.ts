import type { User } from './accounts.js';
import type { Command, CommandOutput, RunCommand } from './operation.js';

export interface ServiceStatus {
  /**
   * `unsettled`: starting or stopping, or dead although its manager has not marked it stopped. `unknown`: the
   * manager cannot tell. `detail` says more.
   */
  readonly state: 'running' | 'stopped' | 'unsettled' | 'unknown' | 'missing';
  /** `fixed`: the manager decides, and neither enabling nor disabling applies. */
  readonly boot: 'enabled' | 'disabled' | 'masked' | 'masked until reboot' | 'fixed';
  /** The status in the manager's own words. */
  readonly detail: string;
  /** How often the manager has restarted it automatically since it was last started on purpose. */
  readonly revivals: number;
  readonly canReload: boolean;
  /** The units that start it on demand, such as its socket. They are restarted, stopped and disabled with it. */
  readonly triggers?: readonly Trigger[];
}

export interface Trigger {
  readonly name: string;
  readonly isActive: boolean;
  readonly isEnabled: boolean;
}

export type MaskAction = 'mask' | 'mask until reboot' | 'unmask' | 'unmask until reboot';
export type ServiceAction = 'start' | 'stop' | 'restart' | 'reload' | 'enable' | 'disable' | MaskAction;

/** Service definitions that a manager keeps in memory, and so must reload after their files change. */
export interface DefinitionCache {
  /** The key of its pending reaction: letters, digits and `_`. */
  readonly key: string;
  /** The reload, as messages name it. */
  readonly title: string;
  readonly needsRoot: boolean;
  /** Whether a change at this path may change a definition. */
  readonly holds: (path: string) => boolean;
  readonly reload: RunCommand;
}

/** What the manager of a user's own services needs to read the host. */
export interface UserAccess {
  readonly account: User;
  readonly inspect: (command: Command) => Promise<CommandOutput>;
  readonly exists: (path: string) => Promise<boolean>;
}

/** Reads through the host's cache, and builds operations without running them. */
export interface ServiceManager {
  status(name: string): Promise<ServiceStatus>;
  /** The last lines that the service logged, or nothing. */
  log(name: string): Promise<string>;
  /**
   * Builds the commands for these actions. After a start they wait briefly, or for `settleSeconds`, so that the
   * next check notices a service that dies at once. Throws a HostError for an action that the manager lacks.
   */
  operations(
    actions: readonly ServiceAction[],
    name: string,
    settleSeconds?: number,
  ): Promise<readonly RunCommand[]>;
  /** Builds the commands that make the manager reload its service definitions. Empty if it does not cache them. */
  rereadDefinitions(): readonly RunCommand[];
  readonly definitionCaches?: readonly DefinitionCache[];
}

export const bringsUp = (action: ServiceAction): boolean => ['start', 'restart', 'reload'].includes(action);
export const hasActiveTrigger = ({ triggers = [] }: ServiceStatus): boolean =>
  triggers.some(({ isActive }) => isActive);
export const isMasked = ({ boot }: ServiceStatus): boolean => boot.startsWith('masked');
