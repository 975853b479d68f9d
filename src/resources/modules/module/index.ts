import type { StateDefinition } from '../../api/state.js';
import { moduleRun, moduleWait } from './run.js';

export const states: readonly StateDefinition[] = [moduleRun, moduleWait];
