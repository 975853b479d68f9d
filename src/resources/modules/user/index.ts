import type { StateDefinition } from '../../api/state.js';
import { userAbsent } from './absent.js';
import { userPresent } from './present.js';

export const states: readonly StateDefinition[] = [userAbsent, userPresent];
