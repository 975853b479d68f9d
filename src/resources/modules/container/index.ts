import type { StateDefinition } from '../../api/state.js';
import { composeAbsent, composeRunning } from './compose-states.js';
import { imageAbsent, imagePresent } from './image-states.js';
import { networkAbsent, networkPresent } from './network-states.js';
import { containerRunning } from './running.js';
import { containerAbsent, containerStopped } from './stopped.js';
import { volumeAbsent, volumePresent } from './volume-states.js';

export const states: readonly StateDefinition[] = [
  ...[containerRunning, containerStopped, containerAbsent, imagePresent, imageAbsent],
  ...[networkPresent, networkAbsent, volumePresent, volumeAbsent, composeRunning, composeAbsent],
];
