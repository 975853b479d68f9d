import type { StateDefinition } from '../../api/state.js';
import { certificateManaged } from './certificate.js';
import { privateKeyManaged } from './private-key.js';

export const states: readonly StateDefinition[] = [privateKeyManaged, certificateManaged];
