import { beforeAll, expect, test } from 'vitest';
import { readRun } from '../engine/scene.js';
import { addDebs, startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

let host, project;
beforeAll(async () => {
  host = await startHost('debian');
  project = makeProject({ 'salt/top.sls': "base: { '*': [main] }", 'srv/top.sls': "base: { '*': [agent] }" });
  project.write('srv/agent.sls', "agent: { version: '3002*', token: !env TOKEN, unused: !command exit 1 }");
  project.writeInventory({ web1: host });
});

async function apply(states, ...flags) {
  project.write('salt/main.sls', states);
  const args = ['apply', 'web1', '--json', '--states', 'salt', '--pillar', 'srv', ...flags];
  return readRun(await project.tssh(args, { env: { TOKEN: 'hunter-two' } }));
}

test('an agent is pinned from pillar, and a secret is fetched only where it is used', async () => {
  await addDebs(
    host,
    ['3001.8', '3002.9', '3003.1'].map((version) => ({ name: 'agent', version })),
  );
  const states = `
{% set agent = salt['pillar.get']('agent') %}
agent:
  pkg.installed:
    - version: '{{ agent.version }}'
    - restart: true
/etc/agent.conf:
  file.managed:
    - contents: token={{ agent.token }}
`;
  const first = await apply(states, '--diff');
  expect(first.statuses).toEqual({ agent: 'changed', '/etc/agent.conf': 'changed' });
  expect(host.sh("dpkg-query -W -f '${Version} ' agent; cat /etc/agent.conf")).toBe(
    '3002.9 token=hunter-two\n',
  );
  expect(JSON.stringify(first)).not.toContain('hunter');
  expect(first.report.notices).toEqual([
    expect.stringContaining('salt/main.sls:6: pkg.installed has no argument "restart"'),
  ]);
  expect((await apply(states)).report.status).toBe('ok');
});

test('templates ask the host, and read its own grains', async () => {
  host.sh(`mkdir -p /etc/salt; printf 'roles: [db]\\nos: Forged\\nodd: "a; b"\\n' > /etc/salt/grains`);
  const asked = `
- {{ salt['cmd.run']('echo $X | tr a b; pwd', cwd='/srv', env={'X': 'a'}) | json }}
- {{ salt['cmd.retcode']('exit 3') }} {{ salt['cmd.run']('id -un', runas='plain') }}
- {{ salt['file.file_exists']('/etc/passwd') }} {{ salt['file.directory_exists']('/etc/passwd') }} {{ salt['file.get_mode']('/etc/passwd') }}
- {{ salt['cmd.has_exec']('sh') }} {{ salt['cmd.which']('absent') }} {{ salt['file.search']('/etc/passwd', '^plain:') }}
- {{ salt['user.info']('plain').home }} {{ salt['user.info']('absent') | length }} {{ salt['group.info']('root').gid }}
- {{ salt['pkg.version']('dpkg') is match('1') }} {{ salt['pkg.version']('absent') | length }}
- {{ grains.roles[0] }} {{ salt['config.get']('roles') | length }} {{ grains.os }}`;
  const { error } = await apply(
    `/srv/answers:\n  file.managed:\n    - contents:${asked.replaceAll('\n-', '\n      -')}`,
  );
  expect(error).toBeNull();
  expect(String(host.read('/srv/answers'))).toBe(
    'b\n/srv\n3 plain\nTrue False 0644\nTrue None True\n/home/plain 0 0\nTrue 0\ndb 1 Debian\n',
  );
  expect((await apply('{{ grains.odd }}: test.nop')).error.message).toContain('does not take from a host');
});

test("a host's text becomes neither a secret's command nor a template", async () => {
  const tagged = await apply(
    `a: { test.show_notification: [text: {{ salt['cmd.run']('printf "!%s touch ran" command') }}] }`,
  );
  expect(tagged.error.message).toContain('marks a secret only');
  const templated = await apply(
    `/srv/t: { file.managed: [template: jinja, contents: {{ salt['cmd.run']("printf '{%s pillar }}' '{'") | json }}] }`,
  );
  expect(templated.error.message).toContain('came from the host');
});

test('prereq runs a step first, and only if its target is about to change', async () => {
  const states = (drain) => `
/srv/site: { file.managed: [contents: {{ grains.id }}${drain}, require: [early]] }
drain: { cmd.run: [name: '${drain}; cat /srv/site >> /srv/seen', prereq: [file: /srv/site]] }
early: test.nop
`;
  host.sh('echo old > /srv/site');
  expect((await apply(states('true'), '--dry-run')).statuses).toMatchObject({
    drain: 'changed',
    '/srv/site': 'changed',
  });
  const first = await apply(states('true'));
  expect(Object.entries(first.statuses)).toEqual([
    ['early', 'ok'],
    ['drain', 'changed'],
    ['/srv/site', 'changed'],
  ]);
  expect((await apply(states('true'))).report.status).toBe('ok');
  expect((await apply(states('exit 1'))).statuses).toMatchObject({ drain: 'failed', '/srv/site': 'skipped' });
  expect(host.sh('cat /srv/seen /srv/site')).toBe('old\nweb1true\n');
});

test('the _any requisites, onfail_all and check_cmd', async () => {
  const { statuses } = await apply(`
bad: test.fail_without_changes
worse: test.fail_with_changes
new: test.succeed_with_changes
same: test.nop
any: { cmd.run: [name: 'true', require_any: [bad, same]] }
none: { cmd.run: [name: 'true', require_any: [bad, worse]] }
watched: { cmd.wait: [name: 'true', watch_any: [bad, new]] }
strict: { cmd.wait: [name: 'true', watch_any: [bad, new], watch: [bad]] }
changed: { cmd.run: [name: 'true', onchanges_any: [worse, new]] }
unchanged: { cmd.run: [name: 'true', onchanges_any: [worse, same]] }
one-failed: { cmd.run: [name: 'true', onfail_any: [bad, same]] }
not-all: { cmd.run: [name: 'true', onfail_all: [bad, same]] }
all: { cmd.run: [name: 'true', onfail_all: [bad, worse]] }
excused: { cmd.run: [name: 'false', check_cmd: ['true']] }
doubted: { user.present: [name: root, check_cmd: ['true', 'false']] }
`);
  expect(statuses).toMatchObject({
    any: 'changed',
    none: 'skipped',
    watched: 'changed',
    strict: 'skipped',
    changed: 'changed',
    unchanged: 'ok',
    'one-failed': 'changed',
    'not-all': 'ok',
    all: 'changed',
    excused: 'changed',
    doubted: 'failed',
  });
});

test('a pillar asks the controller, while its grains and the states ask the host', async () => {
  host.sh("touch /only-on-host; mkdir -p /etc/salt; echo 'rack: r7' > /etc/salt/grains");
  const asking = `{{ salt['file.file_exists']('/only-on-host') }}-{{ salt['cmd.retcode']('test -e ${project.path('asks.sls')}') }}`;
  project.write('asks.sls', `seen: ${asking}-{{ grains.rack }}`);
  await apply(`/seen: { file.managed: [contents: "{{ pillar.seen }} ${asking}"] }`, '--pillar', 'asks.sls');
  expect(host.sh('cat /seen')).toBe('False-0-r7 True-1\n');
});

test("Salt's lenient forms, guards that call functions, and variables for later steps", async () => {
  await addDebs(host, [{ name: 'again', version: '1', postinst: 'echo x >>/srv/installs' }]);
  project.write('srv/agent.sls', 'blob: !!binary /wAK');
  host.write(
    '/srv/fstab',
    '/dev/a none swap sw 0 0\n/dev/x /mnt/x ext4 defaults 0 0\n/dev/y /mnt/y ext4 defaults 0 0\n',
  );
  const key = 'AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl';
  const states = `
before: { cmd.run: [name: 'echo "[$COLOUR]" >/srv/colours'] }
COLOUR: { environ.setenv: [value: red] }
skipped: { environ.setenv: [value: { COLOUR: blue }, onlyif: false] }
after: { cmd.run: [name: 'echo $COLOUR >>/srv/colours', onlyif: 'test "$COLOUR" = red'] }
own: { cmd.run: [name: 'echo $COLOUR >>/srv/colours', env: { COLOUR: green }] }
~/blob: { file.managed: [contents_pillar: blob] }
~plain/new/link: { file.symlink: [target: /srv, makedirs: true, mode: 700] }
/srv/colours: { file.line: [mode: Insert, location: End, content: last] }
other: { ssh_known_hosts.present: [key: ssh-ed25519 ${key} note, hash_known_hosts: false] }
none: { mount.mounted: [device: /dev/b, fstype: swap, mount: false, config: /srv/fstab] }
/mnt/x: { mount.unmounted: [device: /dev/x, persist: true, config: /srv/fstab] }
/mnt/y: { mount.unmounted: [device: /dev/z, persist: true, config: /srv/fstab] }
again: { pkg.installed: [refresh: true] }
once more: { pkg.installed: [name: again, reinstall: true] }
calls: { module.run: [file.mkdir: [/srv/m/n], file.remove: [path: /srv/m/n], mine.update: []] }
installed: { test.succeed_with_changes: [onlyif: [{ fun: pkg.version, args: [again] }]] }
found: { test.succeed_with_changes: [unless: [{ fun: file.search, path: /srv/colours, pattern: ^last }]] }
fails: { test.succeed_with_changes: [onlyif: [{ fun: cmd.run, cmd: 'echo yes; false' }]] }
`;
  const { statuses, error } = await apply(states);
  expect(error).toBeNull();
  const unchanged = Object.keys(statuses).filter((id) => statuses[id] !== 'changed');
  expect(unchanged.map((id) => `${id} ${statuses[id]}`)).toEqual([
    'COLOUR ok',
    'skipped ok',
    '/mnt/y ok',
    'found ok',
    'fails ok',
  ]);
  expect([...host.read('/root/blob')]).toEqual([255, 0, 10]);
  expect(
    host.sh(
      'cat /srv/colours /srv/installs /etc/ssh/ssh_known_hosts /srv/fstab; stat -c %a /home/plain/new; ls /srv/m',
    ),
  ).toBe(
    `[]\nred\ngreen\nlast\nx\nx\nother ssh-ed25519 ${key}\n/dev/a none swap sw 0 0\n/dev/y /mnt/y ext4 defaults 0 0\n/dev/b\tnone\tswap\tdefaults\t0\t0\n700\n`,
  );
});

test('templates read accounts, the kernel, disks, interfaces and core grains', async () => {
  const asked = [
    "'plain' in salt.user.list_users(), salt.user.getent()[0].name, salt.group.getent()[0].gid, salt.file.uid_to_user(0)",
    "salt.sysctl.get('kernel.ostype'), salt.sysctl.get('no.such') | int(-1), salt.status.time('%%')",
    "salt.mount.is_mounted('/proc'), salt.mount.active()['/proc'].fstype, '/' in salt.disk.usage()",
    "salt.hosts.has_pair('127.0.0.1', 'localhost'), salt.dnsutil.A('localhost'), salt.environ.has_value('PATH')",
    "salt.ssh.recv_known_host_entries('127.0.0.1', 'ed25519', hash_known_hosts=False)[0].enc",
    "grains.hwaddr_interfaces.lo, grains.cpu_flags | length > 0, 'dns' in grains, grains.lsb_distrib_description[:6]",
  ];
  const { error } = await apply(
    `/srv/more:\n  file.managed:\n    - contents: {{ [${asked.join()}] | tojson | tojson }}`,
  );
  expect(error).toBeNull();
  expect(JSON.parse(String(host.read('/srv/more')))).toEqual([
    ...[true, 'root', 0, 'root'],
    ...['Linux', -1, '%'],
    ...[true, 'proc', true],
    ...[true, ['127.0.0.1'], true],
    'ssh-ed25519',
    ...['00:00:00:00:00:00', true, true, 'Debian'],
  ]);
  expect((await apply("{{ salt.dig.A('localhost') }}")).error.message).toContain(
    'dig.A needs "dig" on the host',
  );
});
