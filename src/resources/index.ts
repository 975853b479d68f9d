import { userPresent } from './user/present.js';
import { userAbsent } from './user/absent.js';
import { groupAbsent } from './group/absent.js';
import { groupPresent } from './group/present.js';
import { serviceDisabled, serviceEnabled } from './service/boot.js';
import { serviceDead } from './service/dead.js';
import { serviceMasked, serviceUnmasked } from './service/mask.js';
import { testStates } from './test/outcomes.js';
import { cmdRun, cmdWait } from './cmd/run.js';
import { fileAbsent } from './file/absent.js';
import { fileDirectory } from './file/directory.js';
import { fileManaged } from './file/managed.js';
import { fileSymlink } from './file/symlink.js';
import { pkgInstalled } from './pkg/installed.js';
import { serviceRunning } from './service/running.js';
import type { StateDefinition, StateRegistry } from './state.js';

const definitions: readonly StateDefinition[] = [
  cmdRun,
  cmdWait,
  fileAbsent,
  fileDirectory,
  fileManaged,
  fileSymlink,
  groupAbsent,
  groupPresent,
  pkgInstalled,
  serviceDead,
  serviceDisabled,
  serviceEnabled,
  serviceMasked,
  serviceRunning,
  serviceUnmasked,
  ...testStates,
  userAbsent,
  userPresent,
];

export const builtinStates: StateRegistry = new Map(
  definitions.map((definition) => [definition.name, definition]),
);
