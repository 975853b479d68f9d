export { apply, type ApplyOptions } from './apply.js';
export type { Choice, JobHeader } from './format.js';
export { findJob, history, latestJob, type HistoryEntry } from './history.js';
export type { Job, JobSummary } from './record.js';
export { recordJob, type JobDescription, type RecordOptions } from './recorder.js';
export { run, type RunOptions } from './run.js';
export { mergeReports, type MergedReport } from './merge.js';
export { rollback, type RollbackOptions } from './rollback.js';
