// The library: all that the CLI can do, and what a state function of one's own needs.
export { z } from 'zod';
export * from './engine/index.js';
export * from './jobs/index.js';
export { contentOf, type Content } from './platform/content.js';
export type { Facts } from './platform/facts.js';
export type { Host } from './platform/host.js';
export type { Operation, OperationResult } from './platform/operation.js';
export { ArgumentError, defineState, type StateDefinition } from './resources/state.js';
export { cannot, change, failed, right, succeeded, type Verdict } from './resources/verdict.js';
export { InputError, type Problem } from './source/problem.js';
