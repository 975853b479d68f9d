// One real case for each built-in state function. A new function needs a line here: see registry.lab.test.ts.
import { tableText } from '../../../src/resources/modules/firewall/nftables-table.js';
import { PEBBLE, startPebble } from '../certificates/pebble.js';
import { importImage, PODMAN } from '../container/engines.js';
import { unitFor } from '../service/daemons.js';
import { STAGE_KERNEL } from '../system/kernel.js';

export interface Case {
  /** The step's arguments. Without them, the function's own example is run. */
  args?: Record<string, unknown>;
  /** Shell that prepares the host, so that the step has something to change. */
  before?: string;
  /** The kind of lab host. The default is `sysvinit`. A suffix such as `-off` asks for a further host of that kind. */
  on?:
    | 'systemd'
    | 'managers'
    | 'containers'
    | 'databases'
    | 'rabbitmq'
    | 'tools'
    | 'certificates'
    | `firewalls${'' | '-off' | '-zones'}`;
  /** For a function that changes nothing: its status on every run. */
  always?: 'ok' | 'changed' | 'failed';
  /** The function changes the kernel, which no test may. So its case only `saves` a setting in a file, or is `refused`. */
  kernel?: 'saves' | 'refused';
}

/** These run only on Windows, and `npm run test:windows` covers them. */
export const WINDOWS_ONLY = ['reg.absent', 'reg.present'];

const BLOB = 'AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';
const PIP = { bin_env: '/srv/env/bin/python' };
const WATCH = { watch: [{ file: '/srv/managed' }] };
const OPEN_PORTS = ['22', '8080'].map((port) => ({ action: 'allow', port, protocol: 'tcp' }) as const);
const TABLE = `mkdir /etc/tssh; cat >/etc/tssh/firewall.nft <<'END'\n${tableText({ incoming: 'allow', rules: OPEN_PORTS })}END
nft -f /etc/tssh/firewall.nft`;

const podman = (args: Case['args'], before?: string): Case => ({ on: 'containers', args, before });
const edit = (name: string, text: string, args: object): Case => ({
  before: `printf '${text}\\n' >/srv/${name}`,
  args: { name: `/srv/${name}`, ...args },
});
const choices = (name: string) =>
  [1, 2]
    .map(
      (n) =>
        `update-alternatives --install /usr/local/bin/${name} ${name} /bin/${n === 1 ? 'true' : 'false'} ${n}`,
    )
    .join('\n');
const addCron = (line: string) => `(crontab -l; echo '${line}') | crontab -`;
const service = (name: string, verb = 'cat', args = {}): Case => ({
  on: 'systemd',
  before: `echo '${unitFor(name, '[Install]\nWantedBy=multi-user.target')}' >/usr/lib/systemd/system/${name}.service
    systemctl ${verb} ${name}`,
  args: { name, ...args },
});
/** The host has version 1 of the package, and its repository has version 2. */
const installed = (name: string, args = {}, then = ''): Case => ({
  on: 'managers',
  before: `dpkg -i /srv/apt/${name}_1_all.deb\n${then}`,
  args: { name, ...args },
});
const postgres = (args: Case['args'], sql?: string): Case => ({
  on: 'databases',
  before: sql && `su postgres -c 'psql -qc "${sql}"'`,
  args,
});
const tools = (args: Case['args'], before?: string, kernel?: Case['kernel']): Case => ({
  on: 'tools',
  args,
  before,
  kernel,
});
const acl = (name: string, args: object): Case =>
  tools(
    { name: `/srv/${name}`, acl_type: 'user', ...args },
    `touch /srv/${name}; setfacl -m u:deploy:r /srv/${name}`,
  );
const mysql = (args: Case['args'], sql?: string): Case => ({
  on: 'databases',
  before: sql && `mariadb -e '${sql}'`,
  args,
});
const rabbitmq = (name: string, before?: string, args = {}): Case => ({
  on: 'rabbitmq',
  before: before && `${before} ${name} </dev/null`,
  args: { name, ...args },
});
const GRANT = { user: 'granted', database: 'some_database.*' };
const LANGUAGE = { object_type: 'language', object_name: 'plpgsql', privileges: ['USAGE'] };
export const PACKAGES = ['held', 'latest', 'purged', 'removed', 'unheld', 'uptodate', 'sourced'];

export const cases: Record<string, Case> = {
  'alias.present': {},
  'alias.absent': { before: "echo 'postmaster: root' >>/etc/aliases" },
  'alternatives.install': {
    args: { name: 'new', link: '/usr/local/bin/new', path: '/bin/true', priority: 1 },
  },
  'alternatives.remove': { before: choices('less'), args: { name: 'less', path: '/bin/true' } },
  'alternatives.set': { before: choices('chosen'), args: { name: 'chosen', path: '/bin/true' } },
  'alternatives.auto': {
    before: `${choices('auto')}\nupdate-alternatives --set auto /bin/true`,
    args: { name: 'auto' },
  },
  'archive.extracted': {
    before: 'tar -cf /srv/skel.tar -C /etc skel',
    args: { name: '/srv/unpacked/here', source: '/srv/skel.tar' },
  },
  'firewall.rule': { on: 'firewalls', args: { port: 22, from: ['10.0.0.0/8'] } },
  'firewall.enabled': { on: 'firewalls', before: TABLE },
  'firewall.absent': { on: 'firewalls' },
  'firewall.disabled': { on: 'firewalls-off', before: TABLE },
  'firewalld.present': {
    on: 'firewalls-zones',
    before: 'systemctl start firewalld',
    args: { name: 'public', ports: ['81/tcp'] },
  },
  'firewalld.absent': { on: 'firewalls-zones' },
  'ssh_auth.manage': { args: { user: 'plain', config: '.ssh/managed', ssh_keys: [BLOB] } },
  'systemd.unit': { on: 'systemd' },
  'systemd.absent': {
    on: 'systemd',
    before: `echo '${unitFor('old-app', '')}' >/etc/systemd/system/old-app.service; systemctl start old-app`,
  },
  'cron.present': { args: { name: '/bin/true', minute: 5 } },
  'cron.absent': {
    before: `${addCron('# SALT_CRON_IDENTIFIER:old')}\n${addCron('@daily /bin/false')}`,
    args: { name: '/bin/false', identifier: 'old' },
  },
  'cron.env_present': {},
  'cron.env_absent': { before: addCron('OLD=1'), args: { name: 'OLD' } },
  'debconf.set': { args: { name: 'shop', data: { 'shop/port': { type: 'string', value: '80' } } } },

  'file.managed': { args: { name: '/srv/managed', contents: 'text' } },
  'file.absent': edit('absent', 'a', {}),
  'file.append': edit('append', 'a', { text: 'b' }),
  'file.prepend': edit('prepend', 'a', { text: 'b' }),
  'file.blockreplace': edit('block', 'a', { content: 'b', append_if_not_found: true }),
  'file.block_absent': edit('block-absent', '[\nb\n]', { marker_start: '[', marker_end: ']' }),
  'file.comment': edit('comment', 'a', { regex: '^a' }),
  'file.uncomment': edit('uncomment', '#a', { regex: '^a' }),
  'file.keyvalue': edit('keyvalue', 'a=1', { key: 'a', value: '2' }),
  'file.line': edit('line', 'a', { mode: 'ensure', content: 'b', after: 'a' }),
  'file.replace': edit('replace', 'a', { pattern: 'a', repl: 'b', backup: '.bak' }),
  'file.copy': { args: { name: '/srv/copy', source: '/etc/skel/.profile' } },
  'file.rename': edit('old-name', 'a', { name: '/srv/new-name', source: '/srv/old-name' }),
  'file.directory': { args: { name: '/srv/a/b', makedirs: true } },
  'file.recurse': { args: { name: '/srv/tree', source: 'salt://files' } },
  'file.serialize': { args: { name: '/srv/data.json', serializer: 'json', dataset: { a: 1 } } },
  'file.symlink': { args: { name: '/srv/link', target: '/etc' } },
  'file.touch': { before: 'mkdir /var/lib/app' },
  'file.exists': { args: { name: '/etc' }, always: 'ok' },
  'file.missing': { args: { name: '/missing' }, always: 'ok' },

  'file.read': { args: { name: '/etc/passwd' }, always: 'ok' },
  'cmd.read': { args: { name: 'uname' }, always: 'ok' },
  'cmd.run': { args: { name: 'touch /srv/ran' } },
  'cmd.script': { args: { name: 'salt://files/script.sh' } },
  'cmd.wait': { args: { name: 'touch /srv/waited', ...WATCH } },
  'cmd.wait_script': { args: { name: 'waiting', source: 'salt://files/script.sh', ...WATCH } },
  'module.wait': { args: { name: 'cmd.run', cmd: 'touch /srv/called', ...WATCH } },
  'git.config_set': {},
  'git.config_unset': { before: 'git config --global http.proxy none' },
  'git.latest': {
    before: `install -d -o plain /srv/origin
      su plain -c 'cd /srv/origin; git init -q; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a'`,
    args: { name: '/srv/origin', target: '/srv/clones/one', user: 'plain' },
  },
  'group.present': { args: { name: 'new-group' } },
  'group.absent': { before: 'groupadd old-group', args: { name: 'old-group' } },
  'user.present': { before: 'useradd -M homeless', args: { name: 'homeless', shell: '/bin/false' } },
  'user.absent': { before: 'useradd old-user', args: { name: 'old-user' } },
  'host.present': {},
  'host.only': { before: "echo '192.0.2.8 relay mail' >>/etc/hosts" },
  'host.absent': { before: "echo '192.0.2.6 old-db.internal' >>/etc/hosts" },
  'http.query': { args: { name: '{{vars.url}}', status: 200 }, always: 'ok' },
  'http.wait_for_successful_query': { args: { name: '{{vars.url}}', status: 200 }, always: 'ok' },
  'ini.options_present': { before: 'mkdir /etc/php' },
  'ini.options_absent': {
    before: "mkdir /etc/mysql; printf '[mysqld]\\nskip-networking\\n' >/etc/mysql/my.cnf",
  },
  'locale.present': { args: { name: 'de_DE' } },
  'locale.system': {},
  'mount.mounted': { args: { name: '/mnt/new', device: 'tmpfs', fstype: 'tmpfs', mkmnt: true } },
  'mount.unmounted': { before: "mkdir /mnt/old; echo 'tmpfs /mnt/old tmpfs' >>/etc/fstab; mount /mnt/old" },
  'ssh_auth.present': { args: { name: `ssh-ed25519 ${BLOB}`, user: 'plain', config: '.ssh/more' } },
  'ssh_auth.absent': { before: `echo 'ssh-ed25519 ${BLOB}' >>~deploy/.ssh/authorized_keys` },
  'ssh_known_hosts.present': { args: { name: 'git', user: 'plain', enc: 'ssh-ed25519', key: BLOB } },
  'ssh_known_hosts.absent': {
    before: `echo 'old-git.internal ssh-ed25519 ${BLOB}' >~deploy/.ssh/known_hosts`,
  },
  'sysctl.present': {
    // Only net.* belongs to the host's own namespace, so the rest stays read-only.
    before: 'mount --bind /proc/sys/net /proc/sys/net; mount -o remount,bind,rw /proc/sys/net',
    args: { name: 'net.core.somaxconn', value: 777 },
  },
  'timezone.system': { args: { name: 'Asia/Tokyo', utc: false } },

  'file.patch': {
    before: 'echo a >/srv/patched; echo b | diff -u /srv/patched - >/srv/patch || :',
    args: { name: '/srv/patched', source: '/srv/patch' },
  },
  'git.cloned': { args: { name: '/srv/origin', target: '/srv/cloned', user: 'plain' } },
  'selinux.fcontext_policy_applied': tools(undefined, undefined, 'refused'),
  'mount.swap': tools(undefined, STAGE_KERNEL, 'saves'),
  'mount.swap_absent': tools(undefined, "echo '/old-swapfile none swap sw' >>/etc/fstab", 'saves'),
  'kmod.present': tools({ name: 'lab_loaded', persist: true }, undefined, 'saves'),
  'kmod.absent': tools(undefined, 'echo pcspkr >>/etc/modules', 'saves'),
  'network.system': tools(undefined),
  'acl.present': acl('granted', { acl_name: 'plain', perms: 'rw' }),
  'acl.list_present': acl('listed', { acl_names: ['plain', 'deploy'], perms: 'rw' }),
  'acl.absent': acl('revoked', { acl_name: 'deploy' }),
  'acl.list_absent': acl('unlisted', { acl_names: ['plain', 'deploy'] }),
  'apache_conf.enabled': tools({ name: 'new' }, 'touch /etc/apache2/conf-available/new.conf'),
  'apache_conf.disabled': tools(undefined),
  'apache_module.enabled': tools(undefined),
  'apache_module.disabled': tools({ name: 'reqtimeout' }),
  'apache_site.enabled': tools({ name: 'default-ssl' }),
  'apache_site.disabled': tools({ name: '000-default' }),
  'selinux.boolean': tools(undefined),
  'selinux.fcontext_policy_absent': tools(undefined, "semanage fcontext -a -t etc_t '/srv/old(/.*)?'"),
  'selinux.fcontext_policy_present': tools(undefined),

  'environ.setenv': { always: 'ok' },
  'test.nop': { always: 'ok' },
  'test.succeed_without_changes': { always: 'ok' },
  'test.succeed_with_changes': { always: 'changed' },
  'test.fail_without_changes': { always: 'failed' },
  'test.fail_with_changes': { always: 'failed' },
  'test.configurable_test_state': { always: 'ok' },
  'test.show_notification': { always: 'ok' },
  'test.check_pillar': { always: 'ok' },

  'pkg.installed': { on: 'managers', args: { sources: [{ sourced: 'salt://sourced.deb' }] } },
  'pkg.held': installed('held'),
  'pkg.unheld': installed('unheld', {}, 'apt-mark hold unheld'),
  'pkg.latest': installed('latest'),
  'pkg.uptodate': installed('uptodate', { pkgs: ['uptodate'] }),
  'pkg.removed': installed('removed'),
  'pkg.purged': installed('purged'),
  'pkgrepo.managed': {
    on: 'managers',
    before: 'cp -r /srv/apt /srv/new',
    args: { name: 'deb [trusted=yes] copy:/srv/new ./' },
  },
  'pkgrepo.absent': {
    on: 'managers',
    before: `cp -r /srv/apt /srv/old
      printf '# Old\\ndeb [trusted=yes] copy:/srv/old ./\\n' >/etc/apt/sources.list.d/old.list`,
    args: { name: 'deb copy:/srv/old ./', refresh: true },
  },
  'pip.installed': {
    on: 'managers',
    before: 'python3 -m venv --without-pip --system-site-packages /srv/env',
    args: { name: 'fresh', no_index: true, find_links: '/srv/wheels', ...PIP },
  },
  'pip.removed': {
    on: 'managers',
    before: '/srv/env/bin/python -m pip install --no-index /srv/wheels/stale-1-*.whl',
    args: { name: 'stale', ...PIP },
  },

  'postgres_user.present': postgres({ name: 'new_user', password: 'a password' }),
  'postgres_user.absent': postgres({ name: 'old_user' }, 'CREATE USER old_user'),
  'postgres_group.present': postgres({ name: 'new_group' }),
  'postgres_group.absent': postgres({ name: 'old_group' }, 'CREATE ROLE old_group'),
  'postgres_database.present': postgres({ name: 'new_database' }),
  'postgres_database.absent': postgres({ name: 'old_database' }, 'CREATE DATABASE old_database'),
  'postgres_schema.present': postgres({ name: 'new_schema', dbname: 'postgres' }),
  'postgres_schema.absent': postgres({ name: 'old_schema', dbname: 'postgres' }, 'CREATE SCHEMA old_schema'),
  'postgres_extension.present': postgres({ name: 'tcn' }),
  'postgres_extension.absent': postgres({ name: 'lo' }, 'CREATE EXTENSION lo'),
  'postgres_privileges.present': postgres({ name: 'pg_monitor', ...LANGUAGE }),
  'postgres_privileges.absent': postgres({ name: 'public', ...LANGUAGE }),
  'postgres_cluster.present': postgres({ name: 'new', version: 15 }),
  'postgres_cluster.absent': {
    ...postgres({ name: 'old', version: 15 }),
    before: 'pg_createcluster 15 old -- --no-sync',
  },

  'x509.private_key_managed': { on: 'certificates' },
  'x509.certificate_managed': { on: 'certificates' },
  'acme.cert': {
    on: 'certificates',
    before: startPebble('www.lab.test'),
    args: { name: 'www.lab.test', server: PEBBLE },
  },

  'docker_image.present': podman(
    { name: 'loaded', load: '/srv/saved.tar' },
    `${importImage(PODMAN, 'app')}; ${PODMAN} save -o /srv/saved.tar app`,
  ),
  'docker_image.absent': podman({ name: 'old' }, `${PODMAN} tag app old`),
  'docker_network.present': podman({ name: 'new' }),
  'docker_network.absent': podman({ name: 'old' }, `${PODMAN} network create old`),
  'docker_volume.present': podman({ name: 'new' }),
  'docker_volume.absent': podman({ name: 'old' }, `${PODMAN} volume create old`),
  'docker_container.running': podman({ name: 'new', image: 'app', network_mode: 'none', init_delay: 0.1 }),
  'docker_container.stopped': podman({ name: 'up' }, `${PODMAN} run -d --name up --network none app`),
  'docker_container.absent': podman({ name: 'old' }, `${PODMAN} create --name old app`),
  'docker_compose.running': podman(
    { name: 'new', directory: '/srv', init_delay: 0.1 },
    `echo 'services: { web: { image: app, network_mode: none } }' >/srv/compose.yaml`,
  ),
  'docker_compose.absent': podman(
    { name: 'old' },
    `${PODMAN} create --label com.docker.compose.project=old app`,
  ),
  'mysql_user.present': mysql({ name: 'new_user', password: 'a password' }),
  'mysql_user.absent': mysql({ name: 'old_user' }, 'CREATE USER old_user@localhost'),
  'mysql_database.present': mysql({ name: 'new_database' }),
  'mysql_database.absent': mysql({ name: 'old_database' }, 'CREATE DATABASE old_database'),
  'mysql_grants.present': mysql({ grant: 'select, insert', ...GRANT }, 'CREATE USER granted@localhost'),
  'mysql_grants.absent': mysql(
    { grant: 'drop', ...GRANT },
    'GRANT DROP ON some_database.* TO granted@localhost',
  ),
  'rabbitmq_plugin.enabled': rabbitmq('rabbitmq_shovel'),
  'rabbitmq_plugin.disabled': rabbitmq('rabbitmq_federation', 'rabbitmq-plugins enable'),
  'rabbitmq_user.present': rabbitmq('new_user', undefined, { password: 'a password' }),
  'rabbitmq_user.absent': rabbitmq('guest'),
  'rabbitmq_vhost.present': rabbitmq('new_vhost'),
  'rabbitmq_vhost.absent': rabbitmq('old_vhost', 'rabbitmqctl add_vhost'),
  'virtualenv.managed': { on: 'databases', args: { name: '/srv/new-env' } },
  'virtualenv.absent': {
    on: 'databases',
    before: 'python3 -m venv --without-pip /srv/old-env',
    args: { name: '/srv/old-env' },
  },
  'npm.installed': { on: 'databases', args: { name: 'fresh@file:/srv/npm/fresh-1.0.0.tgz' } },
  'npm.removed': {
    on: 'databases',
    before:
      'mkdir -p /srv/site/node_modules/stale; tar -xf /srv/npm/stale-* -C /srv/site/node_modules/stale --strip-components=1',
    args: { name: 'stale', dir: '/srv/site' },
  },
  'gem.installed': { on: 'databases', args: { name: '/srv/gems/gems/fresh-1.gem' } },
  'gem.removed': {
    on: 'databases',
    before: 'gem install -lN /srv/gems/gems/stale-1.gem',
    args: { name: 'stale' },
  },

  'service.running': service('running', 'cat', { enable: true }),
  'service.dead': service('dead', 'start'),
  'service.enabled': service('enabled'),
  'service.disabled': service('disabled', 'enable'),
  'service.masked': service('masked'),
  'service.unmasked': service('unmasked', 'mask'),
  'module.run': { ...service('called'), args: { name: 'service.enable', m_name: 'called' } },
  'system.reboot': { on: 'systemd', before: 'touch /run/reboot-required' },
};
