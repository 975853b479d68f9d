import type { StateDefinition } from '../../api/state.js';
import { timezoneSystem } from './system.js';

export const states: readonly StateDefinition[] = [timezoneSystem];
