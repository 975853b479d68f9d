import type { StateDefinition } from '../../api/state.js';
import { sysctlPresent } from './present.js';

export const states: readonly StateDefinition[] = [sysctlPresent];
