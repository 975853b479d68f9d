import type { StateDefinition } from '../../api/state.js';
import { knownHostAbsent, knownHostPresent } from './states.js';

export const states: readonly StateDefinition[] = [knownHostAbsent, knownHostPresent];
