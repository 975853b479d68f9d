import type { Project } from '../../project/open.js';
import { FactStore, type GatherOptions } from './fact-store.js';
import { HostFiles } from './host-files.js';

/** What one run's templates and sources read from the inventory's hosts. Give it to `compilerFor` and to the `Visit`. */
export interface OtherHosts {
  readonly fleetFacts: FactStore;
  readonly fleetFiles: HostFiles;
}

/** It connects to nothing until something is read. */
export const otherHostsOf = (project: Project, options: GatherOptions): OtherHosts => ({
  fleetFacts: new FactStore(project, options),
  fleetFiles: new HostFiles(project.inventory.hosts, options),
});
