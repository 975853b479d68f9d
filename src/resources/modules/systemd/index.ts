import type { StateDefinition } from '../../api/state.js';
import { systemdAbsent } from './absent.js';
import { systemdUnit } from './unit.js';

export const states: readonly StateDefinition[] = [systemdAbsent, systemdUnit];
