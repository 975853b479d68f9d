import type { StateDefinition } from '../../api/state.js';
import { acmeCert } from './cert.js';

export const states: readonly StateDefinition[] = [acmeCert];
