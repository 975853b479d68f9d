// Makes every tool's logins cost the same, and checks in the servers' logs that they did.
import { usableAlgorithms } from '../../src/transport/algorithms.js';
import type { LabHost } from '../lab/index.js';
import { timed, type Command } from './timing.js';

/** tssh's first choices, by their keyword in ssh_config. OpenSSH's own first key exchange takes far more CPU time. */
export const ALGORITHMS = {
  KexAlgorithms: usableAlgorithms('KexAlgorithms', undefined)[0],
  HostKeyAlgorithms: usableAlgorithms('HostKeyAlgorithms', undefined)[0],
  Ciphers: usableAlgorithms('Ciphers', undefined)[0],
};

const IN_THE_LOG = {
  KexAlgorithms: /kex: algorithm: (\S+)/g,
  HostKeyAlgorithms: /kex: host key algorithm: (\S+)/g,
  Ciphers: /kex: \S+ cipher: (\S+)/g,
};

/** Paramiko, which pyinfra uses, has only the older name of curve25519-sha256. */
const standardName = (algorithm: string) => algorithm.replace('@libssh.org', '');

/** logind keeps a user's systemd for ten seconds after a logout, which would spare the next tool from starting it. */
const END_SESSIONS = `[ -d /run/systemd/system ] || exit 0
  for user in root deploy; do
    loginctl terminate-user $user
    while loginctl show-user $user; do sleep 0.05; done
  done`;

function requireSameLogins(host: LabHost, { argv, cipher = ALGORITHMS.Ciphers }: Command) {
  const log = host.sh('cat /var/log/sshd.log');
  const tool = argv.join(' ');
  if (!/^Accepted /m.test(log)) throw new Error(`This did not log in to ${host.name}: ${tool}`);
  for (const [keyword, wanted] of Object.entries({ ...ALGORITHMS, Ciphers: cipher })) {
    const used = [...new Set([...log.matchAll(IN_THE_LOG[keyword])].map(([, name]) => standardName(name)))];
    if (used.join() !== wanted)
      throw new Error(`${host.name} logged ${keyword} [${used.join(', ')}], not ${wanted}, for: ${tool}`);
  }
}

/** Times a command that must log in to each of these hosts. */
export async function timedOn(hosts: LabHost[], command: Command) {
  for (const host of hosts) host.sh(`: >/var/log/sshd.log; ${END_SESSIONS}`);
  const sample = await timed(command);
  for (const host of hosts) requireSameLogins(host, command);
  return sample;
}
