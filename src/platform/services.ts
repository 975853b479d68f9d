import type { RunCommand } from './operation.js';

export interface ServiceStatus {
  /** `stopped` covers all that is not up: `detail` says more. */
  readonly state: 'running' | 'stopped' | 'missing';
  /** `fixed`: the manager decides, and neither enabling nor disabling applies. */
  readonly boot: 'enabled' | 'disabled' | 'masked' | 'fixed';
  /** The manager's own words. */
  readonly detail: string;
  /** How often the manager has brought it back since it was last started on purpose. */
  readonly revivals: number;
  readonly canReload: boolean;
}

export type ServiceAction = 'start' | 'stop' | 'restart' | 'reload' | 'enable' | 'disable';

/** Reads through the host's cache, and builds operations without running them. */
export interface ServiceManager {
  status(name: string): Promise<ServiceStatus>;
  /** The last lines that the service logged, or nothing. */
  log(name: string): Promise<string>;
  /** Ends only once a service that dies at once would have died. */
  operations(action: ServiceAction, name: string): Promise<readonly RunCommand[]>;
}
