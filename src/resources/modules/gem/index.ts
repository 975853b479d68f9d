import type { StateDefinition } from '../../api/state.js';
import { gemInstalled, gemRemoved } from './states.js';

export const states: readonly StateDefinition[] = [gemInstalled, gemRemoved];
