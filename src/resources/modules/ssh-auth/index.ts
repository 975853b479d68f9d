import type { StateDefinition } from '../../api/state.js';
import { sshAuthManage } from './manage.js';
import { sshAuthAbsent, sshAuthPresent } from './states.js';

export const states: readonly StateDefinition[] = [sshAuthAbsent, sshAuthManage, sshAuthPresent];
