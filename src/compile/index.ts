export { createCompiler, type Compiled, type Compiler, type CompilerOptions } from './compiler.js';
export type { ListedStep, Plan, Step } from './plan.js';
export type { Prechecked } from './precheck.js';
export type { Unsupported } from './unsupported.js';
export type { Validated } from './validate-salt.js';
