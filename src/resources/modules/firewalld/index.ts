import type { StateDefinition } from '../../api/state.js';
import { firewalldAbsent, firewalldPresent } from './states.js';

export const states: readonly StateDefinition[] = [firewalldAbsent, firewalldPresent];
