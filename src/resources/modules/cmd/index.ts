import type { StateDefinition } from '../../api/state.js';
import { cmdRun, cmdWait } from './run.js';
import { cmdScript, cmdWaitScript } from './script.js';

export const states: readonly StateDefinition[] = [cmdRun, cmdScript, cmdWait, cmdWaitScript];
