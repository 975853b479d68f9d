import type { StateDefinition } from '../../api/state.js';
import { sshAuthAbsent, sshAuthPresent } from './states.js';

export const states: readonly StateDefinition[] = [sshAuthAbsent, sshAuthPresent];
