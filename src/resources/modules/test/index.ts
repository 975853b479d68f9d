import type { StateDefinition } from '../../api/state.js';
import { testCheckPillar } from './check-pillar.js';
import { testStates } from './outcomes.js';

export const states: readonly StateDefinition[] = [testCheckPillar, ...testStates];
