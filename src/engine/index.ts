export { shellExpansionHint } from '../inventory/index.js';
export { compile, type CompileOptions, type HostListing, type Listing } from './commands/compile.js';
export { hold, release, unlock, type LockResult, type HoldOptions } from './commands/locks.js';
export type {
  Failure,
  HostOutcome,
  HostStatus,
  Orphan,
  RunEvent,
  StepResult,
  StepStatus,
} from './events/events.js';
export type { FleetOptions } from './fleet/visit-hosts.js';
export { listHosts } from './commands/hosts.js';
export { openProject, type Project, type ProjectOptions } from '../project/open.js';
export type { HostReport, Report } from './events/report.js';
export { gatherFacts, ping, type HostFacts } from './commands/facts.js';
export type { Survey } from './commands/collect.js';
export type { Prompter } from '../transport/operator.js';
export { validate, type Validation } from './commands/validate.js';
