import type { StateDefinition } from '../../api/state.js';
import { aliasAbsent, aliasPresent } from './states.js';

export const states: readonly StateDefinition[] = [aliasAbsent, aliasPresent];
