import type { StateDefinition } from '../../api/state.js';
import { debconfSet } from './set.js';

export const states: readonly StateDefinition[] = [debconfSet];
