import type { StateDefinition } from '../../api/state.js';
import { kmodAbsent, kmodPresent } from './states.js';

export const states: readonly StateDefinition[] = [kmodAbsent, kmodPresent];
