import type { StateDefinition } from '../../api/state.js';
import { localePresent } from './present.js';
import { localeSystem } from './system.js';

export const states: readonly StateDefinition[] = [localePresent, localeSystem];
