import type { StateDefinition } from '../../api/state.js';
import { mountMounted, mountUnmounted } from './states.js';
import { mountSwap, mountSwapAbsent } from './swap.js';

export const states: readonly StateDefinition[] = [mountMounted, mountSwap, mountSwapAbsent, mountUnmounted];
