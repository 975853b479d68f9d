import type { StateDefinition } from '../../api/state.js';
import { pkgrepoAbsent, pkgrepoManaged } from './states.js';

export const states: readonly StateDefinition[] = [pkgrepoAbsent, pkgrepoManaged];
