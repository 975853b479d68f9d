// What the lab needs of the machine that runs the tests.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mustRun } from '../runner/child.js';

// No SSH server among them: servers run only inside hosts.
const systemPackages = [
  'age',
  'ansible-core',
  'debian-archive-keyring',
  'debootstrap',
  'fish',
  'git',
  'gpg',
  'gpg-agent',
  'iproute2',
  'openssh-client',
  'openssl',
  'python3-jinja2',
  'python3-yaml',
  'systemd-container',
  'tmux',
  'xz-utils',
  'zip',
  'zsh',
];

export function whyNoLab() {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  if (!/^ID(_LIKE)?=.*\b(debian|ubuntu)\b/m.test(release)) return 'the lab needs Debian or Ubuntu';
  if (process.getuid() !== 0) return 'the lab needs root';
  if (spawnSync('unshare', ['--mount', '--net', '--pid', '--fork', '--mount-proc', 'true']).status !== 0) {
    return 'the lab needs to make namespaces, which this machine or container does not allow';
  }
  return undefined;
}

/** Debian has no PowerShell, so the lab takes conda-forge's or the machine's own. */
export function whyNoPowerShell() {
  const found = spawnSync('sh', ['-c', 'command -v micromamba || command -v pwsh']).status === 0;
  return found ? undefined : 'the machine has neither micromamba nor pwsh';
}

export async function installSystemPackages(further = []) {
  const missing = [...systemPackages, ...further].filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  console.log(`Installing system packages for the test lab: ${missing.join(', ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // A third party's broken source fails the update, and must not stop the install.
  const script = `apt-get -qq update
    apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 install --no-install-recommends "$@"`;
  await mustRun('sh', ['-c', script, 'install', ...missing], { env });
}

function isInstalled(name) {
  const query = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name]);
  return query.stdout.toString() === 'installed';
}

/** This process's cgroup folders, in the hierarchies that systemd uses. */
export function ownCgroups() {
  const mounts = {
    '': ['/sys/fs/cgroup', '/sys/fs/cgroup/unified'],
    'name=systemd': ['/sys/fs/cgroup/systemd'],
  };
  return [...readFileSync('/proc/self/cgroup', 'utf8').matchAll(/^\d+:([^:]*):(.*)$/gm)]
    .flatMap(([, hierarchy, path]) => (mounts[hierarchy] ?? []).map((mount) => mount + path))
    .filter((folder) => existsSync(`${folder}/cgroup.procs`));
}
