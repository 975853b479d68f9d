import type { StateDefinition } from '../../api/state.js';
import { firewallAbsent, firewallDisabled, firewallEnabled, firewallRule } from './states.js';

export const states: readonly StateDefinition[] = [
  firewallAbsent,
  firewallDisabled,
  firewallEnabled,
  firewallRule,
];
