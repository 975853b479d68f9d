import type { StateDefinition } from '../../api/state.js';
import { cmdRead } from './read.js';
import { cmdRun, cmdWait } from './run.js';
import { cmdScript, cmdWaitScript } from './script.js';

export const states: readonly StateDefinition[] = [cmdRead, cmdRun, cmdScript, cmdWait, cmdWaitScript];
