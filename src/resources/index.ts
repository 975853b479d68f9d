import { cmdScript, cmdWaitScript } from './cmd/script.js';
import { cronAbsent, cronPresent } from './cron/jobs.js';
import { cronEnvAbsent, cronEnvPresent } from './cron/variables.js';
import { aliasAbsent, aliasPresent } from './alias/states.js';
import { alternativesStates } from './alternatives/states.js';
import { gitConfigSet, gitConfigUnset } from './git/config.js';
import { knownHostAbsent, knownHostPresent } from './ssh-known-hosts/states.js';
import { gitLatest } from './git/latest.js';
import { hostAbsent, hostPresent } from './host/states.js';
import { httpQuery, httpWait } from './http/query.js';
import { localePresent } from './locale/present.js';
import { localeSystem } from './locale/system.js';
import { moduleRun, moduleWait } from './module/run.js';
import { mountMounted, mountUnmounted } from './mount/states.js';
import { regAbsent, regPresent } from './reg/states.js';
import { sshAuthAbsent, sshAuthPresent } from './ssh-auth/states.js';
import { sysctlPresent } from './sysctl/present.js';
import { testCheckPillar } from './test/check-pillar.js';
import { timezoneSystem } from './timezone/system.js';
import { userPresent } from './user/present.js';
import { userAbsent } from './user/absent.js';
import { groupAbsent } from './group/absent.js';
import { groupPresent } from './group/present.js';
import { serviceDisabled, serviceEnabled } from './service/boot.js';
import { serviceDead } from './service/dead.js';
import { serviceMasked, serviceUnmasked } from './service/mask.js';
import { systemReboot } from './system/reboot.js';
import { testStates } from './test/outcomes.js';
import { cmdRun, cmdWait } from './cmd/run.js';
import { debconfSet } from './debconf/set.js';
import { pipInstalled } from './pip/installed.js';
import { pipRemoved } from './pip/removed.js';
import { pkgStates } from './pkg/index.js';
import { pkgrepoStates } from './pkgrepo/index.js';
import { archiveExtracted } from './archive/extracted.js';
import { fileStates } from './file/index.js';
import { iniOptionsAbsent, iniOptionsPresent } from './ini/options.js';
import { serviceRunning } from './service/running.js';
import type { StateDefinition, StateRegistry } from './state.js';

const definitions: readonly StateDefinition[] = [
  aliasAbsent,
  aliasPresent,
  ...alternativesStates,
  cmdRun,
  cmdScript,
  cmdWait,
  cmdWaitScript,
  cronAbsent,
  cronEnvAbsent,
  cronEnvPresent,
  cronPresent,
  gitConfigSet,
  gitConfigUnset,
  gitLatest,
  archiveExtracted,
  ...fileStates,
  iniOptionsAbsent,
  iniOptionsPresent,
  groupAbsent,
  groupPresent,
  hostAbsent,
  hostPresent,
  httpQuery,
  httpWait,
  localePresent,
  localeSystem,
  moduleRun,
  moduleWait,
  mountMounted,
  mountUnmounted,
  debconfSet,
  pipInstalled,
  pipRemoved,
  ...pkgStates,
  ...pkgrepoStates,
  regAbsent,
  regPresent,
  serviceDead,
  serviceDisabled,
  serviceEnabled,
  serviceMasked,
  serviceRunning,
  serviceUnmasked,
  sshAuthAbsent,
  sshAuthPresent,
  knownHostAbsent,
  knownHostPresent,
  sysctlPresent,
  systemReboot,
  testCheckPillar,
  ...testStates,
  timezoneSystem,
  userAbsent,
  userPresent,
];

export const builtinStates: StateRegistry = new Map(
  definitions.map((definition) => [definition.name, definition]),
);
