import type { StateDefinition } from '../../api/state.js';
import { iniOptionsAbsent, iniOptionsPresent } from './options.js';

export const states: readonly StateDefinition[] = [iniOptionsAbsent, iniOptionsPresent];
