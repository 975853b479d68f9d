// What a state function of one's own needs. A plugin's default function is given all of it.
export { z } from 'zod';
export { contentOf } from '../../platform/api/content.js';
export { ArgumentError, defineUserState as defineState } from '../../resources/api/state.js';
export { cannot, change, failed, right, succeeded } from '../../resources/api/verdict.js';
