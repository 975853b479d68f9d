// What a state function of one's own needs. A plugin's default function is given all of it.
export { z } from 'zod';
export { contentOf } from '../../platform/content.js';
export { ArgumentError, defineState } from '../../resources/state.js';
export { cannot, change, failed, right, succeeded } from '../../resources/verdict.js';
