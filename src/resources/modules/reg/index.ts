import type { StateDefinition } from '../../api/state.js';
import { regAbsent, regPresent } from './states.js';

export const states: readonly StateDefinition[] = [regAbsent, regPresent];
