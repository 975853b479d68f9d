// The build defers each `import *` of this file until its first use: see .config/bundle/scripts.js.
import * as alias from './alias/states.js';
import * as alternatives from './alternatives/states.js';
import * as archiveExtracted from './archive/extracted.js';
import * as cmdRun from './cmd/run.js';
import * as cmdScript from './cmd/script.js';
import * as cronJobs from './cron/jobs.js';
import * as cronVariables from './cron/variables.js';
import * as debconfSet from './debconf/set.js';
import * as file from './file/index.js';
import * as gitConfig from './git/config.js';
import * as gitLatest from './git/latest.js';
import * as groupAbsent from './group/absent.js';
import * as groupPresent from './group/present.js';
import * as host from './host/states.js';
import * as httpQuery from './http/query.js';
import * as iniOptions from './ini/options.js';
import * as localePresent from './locale/present.js';
import * as localeSystem from './locale/system.js';
import * as moduleRun from './module/run.js';
import * as mount from './mount/states.js';
import * as pipInstalled from './pip/installed.js';
import * as pipRemoved from './pip/removed.js';
import * as pkg from './pkg/index.js';
import * as pkgrepo from './pkgrepo/index.js';
import * as reg from './reg/states.js';
import * as serviceBoot from './service/boot.js';
import * as serviceDead from './service/dead.js';
import * as serviceMask from './service/mask.js';
import * as serviceRunning from './service/running.js';
import * as sshAuth from './ssh-auth/states.js';
import * as sshKnownHosts from './ssh-known-hosts/states.js';
import * as sysctlPresent from './sysctl/present.js';
import * as systemReboot from './system/reboot.js';
import * as testCheckPillar from './test/check-pillar.js';
import * as testOutcomes from './test/outcomes.js';
import * as timezoneSystem from './timezone/system.js';
import * as userAbsent from './user/absent.js';
import * as userPresent from './user/present.js';
import { LazyRegistry } from './lazy-registry.js';

export const builtinStates = new LazyRegistry({
  alias: () => [alias.aliasAbsent, alias.aliasPresent],
  alternatives: () => alternatives.alternativesStates,
  archive: () => [archiveExtracted.archiveExtracted],
  cmd: () => [cmdRun.cmdRun, cmdScript.cmdScript, cmdRun.cmdWait, cmdScript.cmdWaitScript],
  cron: () => [
    cronJobs.cronAbsent,
    cronVariables.cronEnvAbsent,
    cronVariables.cronEnvPresent,
    cronJobs.cronPresent,
  ],
  debconf: () => [debconfSet.debconfSet],
  file: () => file.fileStates,
  git: () => [gitConfig.gitConfigSet, gitConfig.gitConfigUnset, gitLatest.gitLatest],
  group: () => [groupAbsent.groupAbsent, groupPresent.groupPresent],
  host: () => [host.hostAbsent, host.hostPresent],
  http: () => [httpQuery.httpQuery, httpQuery.httpWait],
  ini: () => [iniOptions.iniOptionsAbsent, iniOptions.iniOptionsPresent],
  locale: () => [localePresent.localePresent, localeSystem.localeSystem],
  module: () => [moduleRun.moduleRun, moduleRun.moduleWait],
  mount: () => [mount.mountMounted, mount.mountUnmounted],
  pip: () => [pipInstalled.pipInstalled, pipRemoved.pipRemoved],
  pkg: () => pkg.pkgStates,
  pkgrepo: () => pkgrepo.pkgrepoStates,
  reg: () => [reg.regAbsent, reg.regPresent],
  service: () => [
    serviceDead.serviceDead,
    serviceBoot.serviceDisabled,
    serviceBoot.serviceEnabled,
    serviceMask.serviceMasked,
    serviceRunning.serviceRunning,
    serviceMask.serviceUnmasked,
  ],
  ssh_auth: () => [sshAuth.sshAuthAbsent, sshAuth.sshAuthPresent],
  ssh_known_hosts: () => [sshKnownHosts.knownHostAbsent, sshKnownHosts.knownHostPresent],
  sysctl: () => [sysctlPresent.sysctlPresent],
  system: () => [systemReboot.systemReboot],
  test: () => [testCheckPillar.testCheckPillar, ...testOutcomes.testStates],
  timezone: () => [timezoneSystem.timezoneSystem],
  user: () => [userAbsent.userAbsent, userPresent.userPresent],
});
