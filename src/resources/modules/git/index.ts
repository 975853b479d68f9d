import type { StateDefinition } from '../../api/state.js';
import { gitCloned } from './cloned.js';
import { gitConfigSet, gitConfigUnset } from './config.js';
import { gitLatest } from './latest.js';

export const states: readonly StateDefinition[] = [gitCloned, gitConfigSet, gitConfigUnset, gitLatest];
