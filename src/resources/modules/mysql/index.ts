import type { StateDefinition } from '../../api/state.js';
import { databaseAbsent, databasePresent } from './database.js';
import { grantsAbsent, grantsPresent } from './grants.js';
import { userAbsent, userPresent } from './user.js';

export const states: readonly StateDefinition[] = [
  userPresent,
  userAbsent,
  databasePresent,
  databaseAbsent,
  grantsPresent,
  grantsAbsent,
];
