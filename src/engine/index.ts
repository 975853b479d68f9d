export { shellExpansionHint } from '../inventory/index.js';
export { compile, type CompileOptions, type HostListing, type Listing } from './compile.js';
export type { Failure, HostOutcome, HostStatus, RunEvent, StepResult, StepStatus } from './events.js';
export type { FleetOptions } from './fleet.js';
export { openProject, type Project, type ProjectOptions } from './project.js';
export type { HostReport, Report } from './report.js';
export { gatherFacts, listHosts, ping, type HostFacts, type Survey } from './survey.js';
export type { Prompter } from '../transport/operator.js';
export { validate, type Validation } from './validate.js';
