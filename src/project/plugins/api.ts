// The API for users' own state functions. A plugin whose default export is a function gets all of it as an argument.
export { z } from 'zod';
export { contentOf } from '../../platform/api/content.js';
export { ArgumentError, defineUserState as defineState } from '../../resources/api/state.js';
export { cannot, change, failed, right, succeeded } from '../../resources/api/verdict.js';
