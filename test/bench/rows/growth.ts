import { startHost, startRelay } from '../../lab/index.js';
import { printFigures } from '../report.js';
import { race, timed, type Command, type Runs } from '../timing.js';
import { stateFiles, tsshOn } from '../tools/tssh.js';
import { makeEmpty, makeRight, requireRight, workload } from '../w50.js';

const SERVERS = 10;
const namesUpTo = (count: number) =>
  Array.from({ length: count }, (_, index) => `web${String(index).padStart(3, '0')}`);

export async function steps(runs: Runs) {
  const host = await startHost('python', { name: 'web1' });
  for (const first of [false, true]) {
    const contenders = [500, 5000].map((count) => {
      const work = workload(count);
      const tssh = tsshOn({ web1: host.settings() }, stateFiles(work));
      async function run() {
        if (first) makeEmpty(host, work);
        else makeRight(host, work, ['web1']);
        const sample = await timed(tssh('apply', '*'));
        requireRight(host, work, ['web1'], 'tssh');
        return sample;
      }
      return { name: `${count} steps`, runs: runs.large, run };
    });
    await race(`More steps, 1 host, ${first ? 'first run' : 'already right'}`, contenders);
  }
}

/** Many names on a few servers, each name with its own paths and state folder, and all of them right. */
async function rightFleet(count: number, roundTripMs = 0) {
  const work = workload();
  const servers = await Promise.all(Array.from({ length: SERVERS }, () => startHost('python')));
  const ways = roundTripMs
    ? await Promise.all(servers.map((server) => startRelay(server, { delay: roundTripMs / 2 })))
    : servers;
  const names = namesUpTo(count);
  const namesOn = (server: number) => names.filter((_, index) => index % SERVERS === server);
  for (const [index, server] of servers.entries()) makeRight(server, work, namesOn(index));
  const settings = names.map((name, index) => [
    name,
    { ...ways[index % SERVERS].settings(), state_dir: `/var/lib/tssh-${name}` },
  ]);
  const tssh = tsshOn(Object.fromEntries(settings), stateFiles(work));
  const entry = (name: string, runs: number, command: Command, hosts = count) => ({
    name,
    runs,
    hosts,
    async run() {
      const sample = await timed(command);
      for (const [index, server] of servers.entries()) requireRight(server, work, namesOn(index), 'tssh');
      return sample;
    },
  });
  return { tssh, entry };
}

function onTerminal({ argv, cwd }: Command): Command {
  const line = `stty rows 40 cols 120; exec ${argv.map((word) => `'${word}'`).join(' ')}`;
  return {
    argv: ['script', '--quiet', '--return', '--command', line, '/dev/null'],
    cwd,
    env: { TERM: 'xterm-256color' },
  };
}

export async function hosts(runs: Runs) {
  const { tssh, entry } = await rightFleet(1000);
  const results = await race(`More hosts, on ${SERVERS} servers, already right`, [
    entry('100 hosts', runs.large, tssh('apply', 'web0*'), 100),
    entry('100 hosts, with the live view', runs.large, onTerminal(tssh('apply', 'web0*')), 100),
    entry('1000 hosts', Math.ceil(runs.large / 3), tssh('apply', '*')),
    entry('1000 hosts, with the live view', Math.ceil(runs.large / 3), onTerminal(tssh('apply', '*'))),
  ]);
  const { cpuSeconds, megabytes } = results['1000 hosts'];
  printFigures('W50, already right, 1,000 hosts', [
    // Seconds for a thousand hosts are milliseconds for one.
    ['Controller CPU a host', cpuSeconds, ' ms', { atMost: 8 }],
    ['Memory', megabytes, ' MB', { atMost: 300 }],
  ]);
}

export async function parallel(runs: Runs) {
  const { tssh, entry } = await rightFleet(200, 50);
  const contenders = ['50', '10', '100', '200'].map((count) =>
    entry(`--parallel ${count}`, Math.ceil(runs.large / 3), tssh('apply', '*', '--parallel', count)),
  );
  await race('200 hosts, 50 ms round trip, already right', contenders);
}

const PEERS_STATE = `/etc/peers:
  file.managed:
    source: peers.hbs
`;

export async function compile(runs: Runs) {
  const inventory = Object.fromEntries(namesUpTo(1000).map((name) => [name, {}]));
  const files = {
    ...stateFiles(workload(500)),
    'facts.json': '{ "os": "Debian", "os_family": "Debian", "kernel": "Linux" }',
  };
  const looping = {
    'states/top.yaml': "'*': [w50, peers]\n",
    'states/peers.yaml': PEERS_STATE,
    'states/peers.hbs': '{{#each inventory.hosts}}\n{{name}} {{address}} {{vars.port}}\n{{/each}}\n',
  };
  const entry = (name: string, more: object) => ({
    name,
    runs: Math.ceil(runs.large / 3),
    hosts: 1000,
    run: () => timed(tsshOn(inventory, { ...files, ...more })('compile', '*', '--facts', 'facts.json')),
  });
  await race('Compiling 1000 hosts of 500 steps', [
    entry('from given facts', {}),
    entry('with a loop over the inventory', looping),
  ]);
}

/** Directories with `clean`, each with one managed file. */
export async function clean(runs: Runs) {
  const host = await startHost('debian', { name: 'web1' });
  for (const stray of [false, true]) {
    const contenders = [100, 400, 4000].map((count) => {
      const names = namesUpTo(count);
      const states = names.map(
        (name) => `/srv/clean/${name}: { file.directory: { clean: true } }
/srv/clean/${name}/conf: { file.managed: { contents: x } }
`,
      );
      const files = { 'states/top.yaml': "'*': [main]\n", 'states/main.yaml': states.join('') };
      const tssh = tsshOn({ web1: host.settings() }, files);
      async function run() {
        host.sh(`rm -rf /srv/clean; mkdir -p /srv/clean; cd /srv/clean; mkdir ${names.join(' ')}
          for name in *; do echo x >$name/conf; ${stray ? 'echo x >$name/stray;' : ''} done`);
        const sample = await timed(tssh('apply', '*'));
        const left = host.sh('find /srv/clean -type f -printf "%f\\n"');
        if (left !== 'conf\n'.repeat(count))
          throw new Error('The directories were not left with one file each.');
        return sample;
      }
      return { name: `${count} directories`, runs: runs.large, run };
    });
    await race(`Directories with clean, ${stray ? 'each with a stray file' : 'already right'}`, contenders);
  }
}
