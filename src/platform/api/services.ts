import type { RunCommand } from './operation.js';

export interface ServiceStatus {
  /**
   * `unsettled`: on its way up or down, or dead though its manager still holds it. `unknown`: the manager
   * can't tell. `detail` says more.
   */
  readonly state: 'running' | 'stopped' | 'unsettled' | 'unknown' | 'missing';
  /** `fixed`: the manager decides, and neither enabling nor disabling applies. */
  readonly boot: 'enabled' | 'disabled' | 'masked' | 'masked until reboot' | 'fixed';
  /** The manager's own words. */
  readonly detail: string;
  /** How often the manager has brought it back since it was last started on purpose. */
  readonly revivals: number;
  readonly canReload: boolean;
}

export type MaskAction = 'mask' | 'mask until reboot' | 'unmask' | 'unmask until reboot';
export type ServiceAction = 'start' | 'stop' | 'restart' | 'reload' | 'enable' | 'disable' | MaskAction;

/** Reads through the host's cache, and builds operations without running them. */
export interface ServiceManager {
  status(name: string): Promise<ServiceStatus>;
  /** The last lines that the service logged, or nothing. */
  log(name: string): Promise<string>;
  /**
   * They end only once a service that dies at once would have died, or `settleSeconds` after it was started.
   * Throws a HostError for an action that the manager lacks.
   */
  operations(
    actions: readonly ServiceAction[],
    name: string,
    settleSeconds?: number,
  ): Promise<readonly RunCommand[]>;
  /** Makes the manager read its services' definitions again. None, where it always does. */
  rereadDefinitions(): readonly RunCommand[];
}

export const bringsUp = (action: ServiceAction): boolean => ['start', 'restart', 'reload'].includes(action);
export const isMasked = ({ boot }: ServiceStatus): boolean => boot.startsWith('masked');
