import type { StateDefinition } from '../../api/state.js';
import { networkSystem } from './system.js';

export const states: readonly StateDefinition[] = [networkSystem];
