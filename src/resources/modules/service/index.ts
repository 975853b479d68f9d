import type { StateDefinition } from '../../api/state.js';
import { serviceDisabled, serviceEnabled } from './boot.js';
import { serviceDead } from './dead.js';
import { serviceMasked, serviceUnmasked } from './mask.js';
import { serviceRunning } from './running.js';

export const states: readonly StateDefinition[] = [
  serviceDead,
  serviceDisabled,
  serviceEnabled,
  serviceMasked,
  serviceRunning,
  serviceUnmasked,
];
