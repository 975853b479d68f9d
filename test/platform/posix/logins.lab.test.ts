// Odd accounts, login shells and ways to root, each as a host name of its own on one machine.
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { type LabHost, startHost } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';

/** It would leave a trace if it ever ran as a command. */
const PASSWORD = `touch /pwned; : 'ä"`;
let host: LabHost;

beforeAll(async () => {
  host = await startHost('logins');
  host.write(
    '/etc/sudoers.d/odd',
    'csh,fishy,noisy,strict ALL=(ALL) ALL\nfree,homeless ALL=(ALL) NOPASSWD: ALL\nDefaults:strict requiretty\n',
  );
  host.write('/etc/doas.conf', 'permit nopass bsd\npermit slow\n');
  host.sh(
    `read -r password
    for account in csh:/usr/bin/tcsh fishy:/usr/bin/fish noisy:/bin/bash strict free homeless bsd slow nobody2; do
      user=\${account%:*} shell=/bin/sh
      case $account in *:*) shell=\${account#*:} ;; esac
      useradd -m -s "$shell" "$user"
      printf '%s:%s\\n' "$user" "$password"
    done >/run/passwords
    chpasswd -c SHA256 </run/passwords
    install -m 644 /root/.ssh/authorized_keys /etc/ssh/keys
    echo 'AuthorizedKeysFile /etc/ssh/keys' >/etc/ssh/sshd_config.d/keys.conf
    echo 'printf welcome; printf "Password: " >&2; export LC_ALL=de_DE.UTF-8' >/home/noisy/.bashrc
    rm -r /home/homeless
    mount -t tmpfs -o noexec,mode=1777 tmpfs /tmp
    /usr/sbin/sshd -p 2022`,
    { input: `${PASSWORD}\n` },
  );
});

function projectFor(hosts: Record<string, { user: string; [setting: string]: unknown }>) {
  const entries = Object.entries(hosts).map(([name, own]) => [
    name,
    { ...host.settings(), port: 2022, ...own },
  ]);
  return makeProject({
    'inventory/hosts.yaml': stringify({ hosts: Object.fromEntries(entries) }),
    'states/top.yaml': "'*': [who]",
    'states/who.yaml': `
      /tmp/{{host.name}}: { file.managed: { contents: hello } }
      who: { cmd.run: { name: 'sleep 600 & id -un' } }`,
  });
}

const sudo = (user: string, more = {}) => ({ user, sudo: true, sudo_password: PASSWORD, ...more });

test('any login shell, with or without a home, gets to work, as root or not', async () => {
  const hosts = {
    csh: { user: 'csh' },
    fish: { user: 'fishy' },
    noisy: { user: 'noisy' },
    homeless: { user: 'homeless' },
    'root-csh': sudo('csh', { forward_agent: true }),
    'root-fish': sudo('fishy', { forward_agent: true }),
    'root-noisy': sudo('noisy'),
    'root-openssh': sudo('csh', { transport: 'openssh' }),
    'root-homeless': { user: 'homeless', sudo: true },
    'root-unasked': sudo('free'),
    'root-already': sudo('root'),
    'root-doas': { user: 'bsd', sudo: true },
  };
  // The root shells take turns at one lock.
  const { json, code } = await projectFor(hosts).tssh(['apply', '*', '--json', '--parallel', '1']);
  const said = Object.keys(hosts).map((name) => [
    name,
    json.hosts[name].error?.message ?? json.hosts[name].steps[1].changes.stdout,
  ]);
  expect(said).toEqual(
    Object.entries(hosts).map(([name, { user }]) => [name, name.startsWith('root-') ? 'root' : user]),
  );
  expect([code, host.trySh('test -e /pwned').code]).toEqual([0, 1]);
});

test('each refusal of sudo or doas says what to do, in any language', async () => {
  const cases = {
    wrong: [sudo('noisy', { sudo_password: 'mistaken' }), 'tried once. Check sudo_password'],
    missing: [
      { user: 'noisy', sudo: true },
      'Set sudo_password in the inventory, or pass --ask-sudo-password',
    ],
    tty: [sudo('strict'), 'has "requiretty"'],
    stranger: [sudo('nobody2'), 'Allow this user to run sh through sudo'],
    lines: [sudo('csh', { sudo_password: 'a\ntouch /pwned' }), 'with a line end'],
  } as const;
  const project = projectFor(
    Object.fromEntries(Object.entries(cases).map(([name, [settings]]) => [name, settings])),
  );
  const { json, code } = await project.tssh(['ping', '*', '--json']);
  for (const [name, [, words]] of Object.entries(cases)) {
    expect(json.hosts[name].error).toEqual({ code: 'sudo-refused', message: expect.stringContaining(words) });
  }
  expect([code, host.trySh('test -e /pwned').code]).toEqual([3, 1]);
});

test('--ask-sudo-password needs a terminal, and a missing sudo_password stops the run before it connects', async () => {
  const project = projectFor({ web: { user: 'csh', sudo: true } });
  expect(await project.tssh(['ping', 'web', '--ask-sudo-password'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
  project.write('inventory/secret.yaml', 'defaults: { sudo_password: !env SUDO }');
  expect(await project.tssh(['apply', 'web'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('SUDO is not set'),
  });
  expect((await project.tssh(['ping', 'web'], { env: { SUDO: PASSWORD } })).code).toBe(0);
});

test('a host without sudo uses doas, and one with neither says so', async () => {
  const project = projectFor({ bsd: { user: 'bsd', sudo: true }, slow: sudo('slow') });
  const ping = async () => (await project.tssh(['ping', '*', '--json'])).json.hosts;
  host.sh('rm /usr/bin/sudo');
  expect(await ping()).toMatchObject({
    bsd: { status: 'ok' },
    slow: { error: { message: expect.stringContaining('permit nopass') } },
  });
  host.sh('rm /usr/bin/doas');
  expect((await ping()).bsd.error.message).toContain('neither sudo nor doas');
});
