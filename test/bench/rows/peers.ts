import { startHost, startRelay, type LabHost } from '../../lab/index.js';
import { race, timed, type Command, type Runs } from '../timing.js';
import { ansibleOn } from '../tools/ansible.js';
import { bareLogin } from '../tools/openssh.js';
import { hasPyinfra, pyinfraOn } from '../tools/pyinfra.js';
import { stateFiles, tsshOn } from '../tools/tssh.js';
import { fingerprint, makeEmpty, makeRight, requireRight, workload } from '../w50.js';

const loginsTo = (host: LabHost) => host.sh('grep -c ^Accepted /var/log/sshd.log || :');

export async function againstPeers(title: string, { count, roundTripMs = 0, first = false }, runs: Runs) {
  const work = workload();
  const hosts = await Promise.all(
    Array.from({ length: count }, (_, index) => startHost('python', { name: `web${index + 1}` })),
  );
  const ways = roundTripMs
    ? await Promise.all(hosts.map((host) => startRelay(host, { delay: roundTripMs / 2 })))
    : hosts;
  const logins = Object.fromEntries(ways.map((way) => [way.name, way.settings()]));
  for (const host of hosts) makeRight(host, work, [host.name]);

  const checked = (name: string, times: number, command: () => Command) => ({
    name,
    runs: times,
    async run() {
      if (first) for (const host of hosts) makeEmpty(host, work);
      const before = hosts.map(fingerprint).join();
      const earlier = hosts.map(loginsTo);
      const sample = await timed(command());
      if (hosts.some((host, index) => loginsTo(host) === earlier[index]))
        throw new Error(`${name} left a host out.`);
      for (const host of hosts) requireRight(host, work, [host.name], name);
      if (!first && hosts.map(fingerprint).join() !== before)
        throw new Error(`${name} changed a host that was right.`);
      return sample;
    },
  });
  const native = tsshOn(logins, stateFiles(work));
  const jinja = tsshOn(logins, stateFiles(work, true));
  await race(title, [
    checked('tssh', runs.tssh, () => native('apply', '*')),
    checked('tssh, as a Salt tree', runs.jinja, () => jinja('apply', '*')),
    { name: 'ssh HOST true', runs: runs.login, run: () => timed(bareLogin(logins)) },
    checked('Ansible with Mitogen', runs.mitogen, ansibleOn(logins, work, { mitogen: true })),
    checked('Ansible with pipelining', runs.ansible, ansibleOn(logins, work, { mitogen: false })),
    checked('pyinfra', hasPyinfra() ? runs.pyinfra : 0, () => pyinfraOn(logins, work)),
  ]);
}
