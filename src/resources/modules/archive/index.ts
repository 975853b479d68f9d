import type { StateDefinition } from '../../api/state.js';
import { archiveExtracted } from './extracted.js';

export const states: readonly StateDefinition[] = [archiveExtracted];
