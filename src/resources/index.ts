// The build defers each `import *` of this file until its first use: see .config/bundle/scripts.js.
import * as alias from './modules/alias/states.js';
import * as alternatives from './modules/alternatives/states.js';
import * as archiveExtracted from './modules/archive/extracted.js';
import * as cmdRun from './modules/cmd/run.js';
import * as cmdScript from './modules/cmd/script.js';
import * as cronJobs from './modules/cron/jobs.js';
import * as cronVariables from './modules/cron/variables.js';
import * as debconfSet from './modules/debconf/set.js';
import * as file from './modules/file/index.js';
import * as gitConfig from './modules/git/config.js';
import * as gitLatest from './modules/git/latest.js';
import * as groupAbsent from './modules/group/absent.js';
import * as groupPresent from './modules/group/present.js';
import * as host from './modules/host/states.js';
import * as httpQuery from './modules/http/query.js';
import * as iniOptions from './modules/ini/options.js';
import * as localePresent from './modules/locale/present.js';
import * as localeSystem from './modules/locale/system.js';
import * as moduleRun from './modules/module/run.js';
import * as mount from './modules/mount/states.js';
import * as pipInstalled from './modules/pip/installed.js';
import * as pipRemoved from './modules/pip/removed.js';
import * as pkg from './modules/pkg/index.js';
import * as pkgrepo from './modules/pkgrepo/index.js';
import * as reg from './modules/reg/states.js';
import * as serviceBoot from './modules/service/boot.js';
import * as serviceDead from './modules/service/dead.js';
import * as serviceMask from './modules/service/mask.js';
import * as serviceRunning from './modules/service/running.js';
import * as sshAuth from './modules/ssh-auth/states.js';
import * as sshKnownHosts from './modules/ssh-known-hosts/states.js';
import * as sysctlPresent from './modules/sysctl/present.js';
import * as systemReboot from './modules/system/reboot.js';
import * as testCheckPillar from './modules/test/check-pillar.js';
import * as testOutcomes from './modules/test/outcomes.js';
import * as timezoneSystem from './modules/timezone/system.js';
import * as userAbsent from './modules/user/absent.js';
import * as userPresent from './modules/user/present.js';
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
