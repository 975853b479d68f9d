import type { StateDefinition } from '../../api/state.js';
import { switchesOf } from './switches.js';

export const confs: readonly StateDefinition[] = switchesOf('conf', 'security');
export const modules: readonly StateDefinition[] = switchesOf('module', 'rewrite');
export const sites: readonly StateDefinition[] = switchesOf('site', 'shop');
