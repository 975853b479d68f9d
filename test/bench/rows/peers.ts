import { startHost, startRelay } from '../../lab/index.js';
import { timedOn } from '../logins.js';
import { addToSummary, printFigures } from '../report.js';
import { race, type Command, type Contender, type Runs } from '../timing.js';
import { ansibleOn, playbookFiles } from '../tools/ansible.js';
import { bareLogin } from '../tools/openssh.js';
import { hasPyinfra, pyinfraOn } from '../tools/pyinfra.js';
import { stateFiles, tsshOn } from '../tools/tssh.js';
import { fingerprint, makeEmpty, makeRight, requireRight, workload } from '../w50.js';

export const [MITOGEN, ANSIBLE] = ['Ansible with Mitogen', 'Plain Ansible'];
const LOGIN = '`ssh HOST true`';

/** tssh may take so many times the login, and must be so many times faster than a peer. */
type Goals = Partial<Record<'login' | 'mitogen' | 'pyinfra', number>>;

export interface Setting {
  count: number;
  roundTripMs?: number;
  first?: boolean;
  goals: Goals;
}

/** Races tssh against other tools, and prints the ratios of their times. */
export async function compareTools(title: string, contenders: Contender[], goals: Goals = {}) {
  const results = await race(title, contenders);
  const ratio = (one: string, other: string) => results[one]?.seconds / results[other]?.seconds;
  const atLeast = (bound?: number) => (bound ? { atLeast: bound } : undefined);
  addToSummary(title, results);
  printFigures(title, [
    ['Times a bare login', ratio('tssh', LOGIN), '×', goals.login ? { atMost: goals.login } : undefined],
    ['Faster than Mitogen', ratio(MITOGEN, 'tssh'), '×', atLeast(goals.mitogen)],
    ['Faster than plain Ansible', ratio(ANSIBLE, 'tssh'), '×'],
    ['Faster than pyinfra', ratio('pyinfra', 'tssh'), '×', atLeast(goals.pyinfra)],
  ]);
}

export async function againstPeers(title: string, kind: string, setting: Setting, runs: Runs) {
  const { count, roundTripMs, first, goals } = setting;
  const work = workload();
  const hosts = await Promise.all(
    Array.from({ length: count }, (_, index) => startHost(kind, { name: `web${index + 1}` })),
  );
  const ways = roundTripMs
    ? await Promise.all(hosts.map((host) => startRelay(host, { delay: roundTripMs / 2 })))
    : hosts;
  const logins = Object.fromEntries(ways.map((way) => [way.name, way.settings()]));
  for (const host of hosts) makeRight(host, work, [host.name]);

  const checked = (name: string, times: number, command: () => Command) => ({
    name,
    runs: times,
    hosts: count > 1 ? count : undefined,
    async run() {
      if (first) for (const host of hosts) makeEmpty(host, work);
      const before = hosts.map(fingerprint).join();
      const sample = await timedOn(hosts, command());
      for (const host of hosts) requireRight(host, work, [host.name], name);
      if (!first && hosts.map(fingerprint).join() !== before)
        throw new Error(`${name} changed a host that was right.`);
      return sample;
    },
  });
  const native = tsshOn(logins, stateFiles(work));
  const jinja = tsshOn(logins, stateFiles(work, true));
  const playbook = playbookFiles(work);
  const contenders = [
    checked('tssh', runs.tssh, () => native('apply', '*')),
    checked('As a Salt tree', runs.jinja, () => jinja('apply', '*')),
    { name: LOGIN, runs: runs.login, run: () => timedOn(hosts, bareLogin(logins)) },
    checked(MITOGEN, runs.mitogen, () => ansibleOn(logins, playbook, { mitogen: true })),
    checked(ANSIBLE, runs.ansible, () => ansibleOn(logins, playbook, { mitogen: false })),
    checked('pyinfra', hasPyinfra() ? runs.pyinfra : 0, () => pyinfraOn(logins, work)),
  ];
  await compareTools(title, contenders, goals);
}
