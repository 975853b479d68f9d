import type { StateDefinition } from '../../api/state.js';
import { groupAbsent } from './absent.js';
import { groupPresent } from './present.js';

export const states: readonly StateDefinition[] = [groupAbsent, groupPresent];
