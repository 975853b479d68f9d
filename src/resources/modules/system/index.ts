import type { StateDefinition } from '../../api/state.js';
import { systemReboot } from './reboot.js';

export const states: readonly StateDefinition[] = [systemReboot];
