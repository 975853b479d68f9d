import type { StateDefinition } from '../../api/state.js';
import { mountMounted, mountUnmounted } from './states.js';

export const states: readonly StateDefinition[] = [mountMounted, mountUnmounted];
