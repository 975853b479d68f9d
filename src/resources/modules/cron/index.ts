import type { StateDefinition } from '../../api/state.js';
import { cronAbsent, cronPresent } from './jobs.js';
import { cronEnvAbsent, cronEnvPresent } from './variables.js';

export const states: readonly StateDefinition[] = [cronAbsent, cronEnvAbsent, cronEnvPresent, cronPresent];
