import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { type LabHost, startHost } from '../lab/index.js';
import { writeFiles } from '../support/folder.js';
import { makeFolder, makeProject, startProcess } from '../support/index.js';
import { makeKey, startSshd } from '../transport/servers.js';
import { runInTerminal, tsshCommand } from './terminal.js';

let gate: LabHost;
let web: LabHost;

beforeAll(async () => {
  [gate, web] = await Promise.all([startHost('debian'), startHost('debian')]);
});

const projectOf = (hosts: object, files = {}) =>
  makeProject({ 'inventory/hosts.yaml': stringify({ hosts }), ...files });

async function outputs(project, command: string, env = {}) {
  const { hosts } = (await project.tssh(['run', '*', '--json', '--', command], { env })).json;
  const said = (name) => hosts[name].error?.code ?? hosts[name].steps[0].changes.stdout;
  return Object.fromEntries(Object.keys(hosts).map((name) => [name, said(name)]));
}

async function startAgent(...keys: string[]) {
  const SSH_AUTH_SOCK = join(makeFolder(), 'agent');
  startProcess('ssh-agent', ['-D', '-a', SSH_AUTH_SOCK]);
  await expect.poll(() => existsSync(SSH_AUTH_SOCK)).toBe(true);
  execFileSync('ssh-add', ['-q', ...keys], { env: { PATH: process.env.PATH, SSH_AUTH_SOCK } });
  return SSH_AUTH_SOCK;
}

test('names alone are enough where ssh knows the rest', async () => {
  const names = ['jumped', 'piped', 'agent', 'only', 'broken'];
  const project = projectOf({
    ...Object.fromEntries(names.map((name) => [name, null])),
    'jumped-openssh': { transport: 'openssh' },
  });
  const { identity_file: key } = web.settings();
  writeFiles(join(project.home, '.ssh'), {
    known_hosts: `${gate.address} ${gate.hostKey}\nalias ${web.hostKey}\n`,
    config: `Host gate
        HostName ${gate.address}
        User plain
        IdentityFile ${gate.settings().identity_file}
      Host jumped* piped
        IdentityFile ${key}
      Host jumped*
        ProxyJump gate
      Host piped
        ProxyCommand ssh -F ${project.home}/.ssh/config -o UserKnownHostsFile=${project.home}/.ssh/known_hosts -W %h:%p gate
      Host broken
        ProxyCommand false
      Host agent only
        IdentityAgent ${await startAgent(key)}
      Host only
        IdentitiesOnly yes
        IdentityFile ${makeKey().path}
      Host !gate *
        HostName ${web.address}
        HostKeyAlias alias
        User deploy`,
  });
  const TMPDIR = makeFolder();
  expect(await outputs(project, 'echo "$USER ${SSH_CLIENT%% *}"', { TMPDIR })).toEqual({
    jumped: `deploy ${gate.address}`,
    'jumped-openssh': `deploy ${gate.address}`,
    piped: `deploy ${gate.address}`,
    agent: expect.stringMatching(/^deploy 10\.77\.0\./),
    only: 'login-refused',
    broken: 'proxy-failed',
  });
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect((await project.tssh(['hosts', 'jumped'])).stdout).toMatch(/jump +gate +ssh_config, .*config:8/);
});

test("a jump host is an inventory name, or an address that borrows its host's key", async () => {
  const project = projectOf({
    gate: gate.settings(),
    named: { ...web.settings(), jump: 'gate' },
    written: { ...web.settings(), jump: `plain@${web.address}:22` },
    here: { transport: 'local' },
  });
  expect(await outputs(project, 'echo "from ${SSH_CLIENT%% *}"')).toMatchObject({
    named: `from ${gate.address}`,
    written: `from ${web.address}`,
    here: 'from ',
  });
});

test('openssh is chosen, visibly, only for the hosts that have a certificate', async () => {
  const [authority, user, hostKey] = [makeKey(), makeKey(), makeKey()];
  execFileSync('ssh-keygen', ['-q', '-s', authority.path, '-I', 'me', '-n', 'root', user.path]);
  execFileSync('ssh-keygen', [
    '-q',
    '-s',
    authority.path,
    '-I',
    'web',
    '-h',
    '-n',
    web.address,
    hostKey.path,
  ]);
  web.write('/authority', authority.line);
  web.write('/certified-cert.pub', readFileSync(`${hostKey.path}-cert.pub`));
  web.sh('umask 077; cat >/certified', { input: readFileSync(hostKey.path) });
  const trusting = startSshd(web, ['TrustedUserCAKeys /authority']).port;
  const certified = startSshd(web, ['HostKey /certified', 'HostCertificate /certified-cert.pub']).port;
  const { identity_file, ...keyless } = web.settings();
  const project = projectOf(
    {
      usual: { ...keyless, identity_file },
      file: { ...keyless, port: trusting, identity_file: user.path },
      held: { ...keyless, port: trusting },
      vouched: { ...web.settings(), port: certified, known_hosts: 'right' },
      forged: { ...web.settings(), port: certified, known_hosts: 'wrong' },
    },
    { right: `@cert-authority * ${authority.line}\n`, wrong: `@cert-authority * ${user.line}\n` },
  );
  const env = { SSH_AUTH_SOCK: await startAgent(user.path) };
  const { hosts } = (await project.tssh(['ping', '*', '--json'], { env })).json;
  expect(Object.keys(hosts).map((name) => [hosts[name].error?.code, hosts[name].transport?.because])).toEqual(
    [
      [undefined, undefined],
      [undefined, `${user.path}-cert.pub is a certificate`],
      [undefined, 'the SSH agent holds a certificate'],
      [undefined, expect.stringContaining('right:1 vouches')],
      ['host-key-unknown', expect.stringContaining('wrong:1 vouches')],
    ],
  );
  expect((await project.tssh(['ping', 'file'])).stdout).toContain('file: by openssh, because');
  expect((await project.tssh(['hosts', 'file'])).stdout).toMatch(/transport +openssh +chosen because/);
});

test('a forwarded agent is there for commands, under sudo too, and only on request', async () => {
  const [key, other] = [makeKey(), makeKey()];
  const forwarding = { ...web.settings('deploy'), sudo: true, forward_agent: true };
  const project = projectOf({
    off: web.settings(),
    on: forwarding,
    other: { ...web.settings(), ssh_config: 'config' },
    'other-openssh': { ...web.settings(), ssh_config: 'config', transport: 'openssh' },
    openssh: { ...forwarding, transport: 'openssh' },
    refused: { ...forwarding, port: startSshd(web, ['AllowAgentForwarding no']).port },
  });
  project.write('config', `ForwardAgent ${await startAgent(other.path)}`);
  const env = { SSH_AUTH_SOCK: await startAgent(key.path) };
  expect(await outputs(project, 'ssh-add -l | cut -d" " -f2', env)).toEqual({
    off: '',
    on: key.fingerprint,
    other: other.fingerprint,
    'other-openssh': other.fingerprint,
    openssh: key.fingerprint,
    refused: '',
  });
});

function lockedProject() {
  const project = projectOf(
    { 'web[1:2]': { ...web.settings('plain'), identity_file: 'key', known_hosts: 'known', sudo: true } },
    { 'states/top.yaml': "'*': [base]", 'states/base.yaml': 'who: { cmd.run: { name: id } }' },
  );
  copyFileSync(web.settings().identity_file, project.path('key'));
  execFileSync('ssh-keygen', ['-p', '-P', '', '-N', 'open sesame', '-a', '1', '-f', project.path('key')]);
  return project;
}

test('on a terminal, questions come one at a time, show nothing typed, and the view goes on', async () => {
  web.sh("echo plain:swordfish | chpasswd; echo 'plain ALL=(ALL) ALL' >/etc/sudoers.d/plain");
  const { shows, press, screen } = await runInTerminal(
    lockedProject(),
    tsshCommand(['apply', 'web*', '--ask-sudo-password', '--lock-wait', '60s']),
  );
  await shows(/Password for sudo:\s*$/);
  await press('swordfish', 'Enter');
  await shows(/is unknown:\n +ssh-ed25519 SHA256:[^]*\[y\/N\]\s*$/);
  await press('y', 'Enter');
  await shows(/Passphrase for [^]*key:\s*$/);
  await press('open sesame', 'Enter');
  await shows(/2 hosts: 2 changed.*\nexit 0/);
  expect((await screen()).match(/Passphrase|is unknown|swordfish|sesame/g)).toEqual([
    'is unknown',
    'Passphrase',
  ]);
});

test('Ctrl-C at a question ends the run, and leaves the terminal as it was', async () => {
  const { shows, press } = await runInTerminal(lockedProject(), tsshCommand(['apply', 'web*']));
  await shows(/\[y\/N\]\s*$/);
  await press('C-c');
  await shows(/exit 130/);
});
