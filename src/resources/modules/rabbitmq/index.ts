import type { StateDefinition } from '../../api/state.js';
import { pluginDisabled, pluginEnabled } from './plugin.js';
import { userAbsent, userPresent } from './user.js';
import { vhostAbsent, vhostPresent } from './vhost.js';

export const states: readonly StateDefinition[] = [
  pluginEnabled,
  pluginDisabled,
  userPresent,
  userAbsent,
  vhostPresent,
  vhostAbsent,
];
