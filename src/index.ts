// The library. Each name here is a promise to users, and has its line in docs/reference/library.md.
export {
  ArgumentError,
  cannot,
  change,
  contentOf,
  defineState,
  failed,
  right,
  succeeded,
  z,
} from './project/plugins/api.js';
export {
  compile,
  gatherFacts,
  hold,
  listHosts,
  openProject,
  ping,
  release,
  unlock,
  validate,
} from './engine/index.js';
export { doctor, type Finding, type HostDiagnosis } from './engine/commands/doctor/index.js';
export { fetchFiles, type FetchOptions } from './engine/commands/fetch/index.js';
export { render, type Rendering, type RenderOptions } from './engine/commands/render.js';
export { forget } from './engine/commands/forget.js';
export { apply, findJob, history, mergeReports, rollback, run } from './jobs/index.js';
export { applyPlan, makePlan, openProjectFor, readPlan, writePlan } from './jobs/plans/index.js';
export { InputError } from './input/problem.js';

export type {
  CompileOptions,
  Failure,
  FleetOptions,
  HoldOptions,
  HostReport,
  HostStatus,
  Listing,
  Orphan,
  Project,
  ProjectOptions,
  Prompter,
  Report,
  RunEvent,
  StepResult,
  StepStatus,
  Survey,
  Validation,
} from './engine/index.js';
export type {
  ApplyOptions,
  RunOptions,
  HistoryEntry,
  Job,
  MergedReport,
  RollbackOptions,
} from './jobs/index.js';
export type { PlanResult, SavedPlan } from './jobs/plans/index.js';
export type { Content } from './platform/api/content.js';
export type { Facts } from './platform/api/facts.js';
export type { Host } from './platform/api/host.js';
export type { Operation, OperationResult } from './platform/api/operation.js';
export type { StateDefinition } from './resources/api/state.js';
export type { Thing } from './resources/api/things.js';
export type { Verdict } from './resources/api/verdict.js';
export type { Problem } from './input/problem.js';
