import type { StateDefinition } from '../../api/state.js';
import { environSetenv } from './setenv.js';

export const states: readonly StateDefinition[] = [environSetenv];
