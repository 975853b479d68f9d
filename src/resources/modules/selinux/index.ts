import type { StateDefinition } from '../../api/state.js';
import { selinuxBoolean } from './boolean.js';
import { fcontextAbsent, fcontextPresent } from './fcontext.js';
import { fcontextApplied } from './labels.js';

export const states: readonly StateDefinition[] = [
  selinuxBoolean,
  fcontextAbsent,
  fcontextApplied,
  fcontextPresent,
];
