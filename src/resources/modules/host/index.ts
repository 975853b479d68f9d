import type { StateDefinition } from '../../api/state.js';
import { hostAbsent, hostOnly, hostPresent } from './states.js';

export const states: readonly StateDefinition[] = [hostAbsent, hostOnly, hostPresent];
