import type { StateDefinition } from '../../api/state.js';
import { npmInstalled, npmRemoved } from './states.js';

export const states: readonly StateDefinition[] = [npmInstalled, npmRemoved];
