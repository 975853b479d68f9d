import type { StateDefinition } from '../../api/state.js';
import { pipInstalled } from './installed.js';
import { pipRemoved } from './removed.js';

export const states: readonly StateDefinition[] = [pipInstalled, pipRemoved];
