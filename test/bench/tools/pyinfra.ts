import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { makeFolder } from '../../support/folder.js';
import { BASE, VARS, type Workload } from '../w50.js';
import { jinjaSite } from './ansible.js';
import type { Logins } from './tssh.js';

/** Paramiko's first choice. It has AES-GCM only since 3.5, and pyinfra has no setting for the cipher. */
const PARAMIKO_CIPHER = 'aes128-ctr';

export const hasPyinfra = () => spawnSync('sh', ['-c', 'command -v pyinfra']).status === 0;

/** With -y it skips the pass that only looks for changes. */
export function pyinfraOn(logins: Logins, work: Workload) {
  const hosts = Object.entries(logins).map(([name, login]) => {
    const data = {
      ssh_hostname: login.host,
      ssh_port: login.port,
      ssh_user: login.user,
      ssh_key: login.identity_file,
      ssh_known_hosts_file: login.known_hosts,
      ssh_strict_host_key_checking: 'yes',
    };
    return `(${JSON.stringify(name)}, ${JSON.stringify(data)})`;
  });
  const cwd = makeFolder({
    'inventory.py': `hosts = [${hosts.join(', ')}]\n`,
    'deploy.py': readFileSync(new URL('deploy.py', import.meta.url)),
    'work.json': JSON.stringify({ ...work, base: BASE, vars: VARS }),
    'site.conf.j2': jinjaSite('{{ host.name }}', '{{ number }}'),
    ...Object.fromEntries(work.statics.map(({ source, text }) => [source, text])),
  });
  return {
    argv: ['pyinfra', '-y', `--parallel=${hosts.length}`, 'inventory.py', 'deploy.py'],
    cwd,
    cipher: PARAMIKO_CIPHER,
  };
}
