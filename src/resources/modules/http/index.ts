import type { StateDefinition } from '../../api/state.js';
import { httpQuery, httpWait } from './query.js';

export const states: readonly StateDefinition[] = [httpQuery, httpWait];
