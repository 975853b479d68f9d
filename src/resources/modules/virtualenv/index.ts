import type { StateDefinition } from '../../api/state.js';
import { virtualenvAbsent } from './absent.js';
import { virtualenvManaged } from './managed.js';

export const states: readonly StateDefinition[] = [virtualenvManaged, virtualenvAbsent];
