import type { StateDefinition } from '../../api/state.js';
import { hostAbsent, hostPresent } from './states.js';

export const states: readonly StateDefinition[] = [hostAbsent, hostPresent];
