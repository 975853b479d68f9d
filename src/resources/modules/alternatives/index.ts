import type { StateDefinition } from '../../api/state.js';
import { alternativesStates } from './states.js';

export const states: readonly StateDefinition[] = [...alternativesStates];
