// To add a module, give its folder an index.ts that exports `states`, and add one import and one entry here.
// Import it with `import * as`: the build rewrites those lines so that a module is only evaluated when it is first
// used, and fails on any other style (see .config/bundle/scripts.js).
import * as acl from './modules/acl/index.js';
import * as acme from './modules/acme/index.js';
import * as alias from './modules/alias/index.js';
import * as alternatives from './modules/alternatives/index.js';
import * as apache from './modules/apache/index.js';
import * as archive from './modules/archive/index.js';
import * as cmd from './modules/cmd/index.js';
import * as container from './modules/container/index.js';
import * as cron from './modules/cron/index.js';
import * as debconf from './modules/debconf/index.js';
import * as environ from './modules/environ/index.js';
import * as file from './modules/file/index.js';
import * as firewall from './modules/firewall/index.js';
import * as firewalld from './modules/firewalld/index.js';
import * as gem from './modules/gem/index.js';
import * as git from './modules/git/index.js';
import * as group from './modules/group/index.js';
import * as host from './modules/host/index.js';
import * as http from './modules/http/index.js';
import * as ini from './modules/ini/index.js';
import * as kmod from './modules/kmod/index.js';
import * as locale from './modules/locale/index.js';
import * as moduleCalls from './modules/module/index.js';
import * as mount from './modules/mount/index.js';
import * as network from './modules/network/index.js';
import * as mysql from './modules/mysql/index.js';
import * as npm from './modules/npm/index.js';
import * as pip from './modules/pip/index.js';
import * as pkg from './modules/pkg/index.js';
import * as pkgrepo from './modules/pkgrepo/index.js';
import * as postgres from './modules/postgres/index.js';
import * as rabbitmq from './modules/rabbitmq/index.js';
import * as reg from './modules/reg/index.js';
import * as selinux from './modules/selinux/index.js';
import * as service from './modules/service/index.js';
import * as sshAuth from './modules/ssh-auth/index.js';
import * as sshKnownHosts from './modules/ssh-known-hosts/index.js';
import * as sysctl from './modules/sysctl/index.js';
import * as system from './modules/system/index.js';
import * as systemd from './modules/systemd/index.js';
import * as test from './modules/test/index.js';
import * as timezone from './modules/timezone/index.js';
import * as user from './modules/user/index.js';
import * as virtualenv from './modules/virtualenv/index.js';
import * as x509 from './modules/x509/index.js';
import { LazyRegistry } from './lazy-registry.js';

export const builtinStates = new LazyRegistry({
  acl: () => acl.states,
  acme: () => acme.states,
  alias: () => alias.states,
  alternatives: () => alternatives.states,
  apache_conf: () => apache.confs,
  apache_module: () => apache.modules,
  apache_site: () => apache.sites,
  archive: () => archive.states,
  cmd: () => cmd.states,
  cron: () => cron.states,
  debconf: () => debconf.states,
  docker_compose: () => container.states,
  docker_container: () => container.states,
  docker_image: () => container.states,
  docker_network: () => container.states,
  docker_volume: () => container.states,
  environ: () => environ.states,
  file: () => file.states,
  firewall: () => firewall.states,
  firewalld: () => firewalld.states,
  gem: () => gem.states,
  git: () => git.states,
  group: () => group.states,
  host: () => host.states,
  http: () => http.states,
  ini: () => ini.states,
  kmod: () => kmod.states,
  locale: () => locale.states,
  module: () => moduleCalls.states,
  mount: () => mount.states,
  network: () => network.states,
  mysql_database: () => mysql.states,
  mysql_grants: () => mysql.states,
  mysql_user: () => mysql.states,
  npm: () => npm.states,
  pip: () => pip.states,
  pkg: () => pkg.states,
  pkgrepo: () => pkgrepo.states,
  postgres_cluster: () => postgres.states,
  postgres_database: () => postgres.states,
  postgres_extension: () => postgres.states,
  postgres_group: () => postgres.states,
  postgres_privileges: () => postgres.states,
  postgres_schema: () => postgres.states,
  postgres_user: () => postgres.states,
  rabbitmq_plugin: () => rabbitmq.states,
  rabbitmq_user: () => rabbitmq.states,
  rabbitmq_vhost: () => rabbitmq.states,
  reg: () => reg.states,
  selinux: () => selinux.states,
  service: () => service.states,
  ssh_auth: () => sshAuth.states,
  ssh_known_hosts: () => sshKnownHosts.states,
  sysctl: () => sysctl.states,
  system: () => system.states,
  systemd: () => systemd.states,
  test: () => test.states,
  timezone: () => timezone.states,
  user: () => user.states,
  virtualenv: () => virtualenv.states,
  x509: () => x509.states,
});
