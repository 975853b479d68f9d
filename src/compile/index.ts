export { createCompiler, type Compiled, type Compiler, type CompilerOptions } from './compiler.js';
export type { ListedStep, Plan, Step } from './model/plan.js';
export type { Prechecked } from './analyse/precheck.js';
export type { Migration, Unsupported } from '../input/unsupported-feature.js';
export type { Validated } from './analyse/validate.js';
export type { RenderedText, TextRequest } from './render-text.js';
