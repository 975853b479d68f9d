export { apply, type ApplyOptions } from './apply.js';
export { findJob, history, type HistoryEntry } from './history.js';
export type { Job } from './record.js';
export { run, type RunOptions } from './run.js';
export { mergeReports, type MergedReport } from './merge.js';
export { rollback, type RollbackOptions } from './rollback.js';
