import type { StateDefinition } from '../../api/state.js';
import { aclAbsent, aclListAbsent, aclListPresent, aclPresent } from './states.js';

export const states: readonly StateDefinition[] = [aclAbsent, aclListAbsent, aclListPresent, aclPresent];
