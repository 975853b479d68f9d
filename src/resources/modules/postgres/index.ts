import type { StateDefinition } from '../../api/state.js';
import { clusterAbsent, clusterPresent } from './cluster.js';
import { databaseAbsent, databasePresent } from './database.js';
import { extensionAbsent, extensionPresent } from './extension.js';
import { privilegesAbsent, privilegesPresent } from './privileges.js';
import { roleStates } from './role.js';
import { schemaAbsent, schemaPresent } from './schema.js';

export const states: readonly StateDefinition[] = [
  ...roleStates,
  ...[databasePresent, databaseAbsent, schemaPresent, schemaAbsent, extensionPresent, extensionAbsent],
  ...[privilegesPresent, privilegesAbsent, clusterPresent, clusterAbsent],
];
