import { startHost } from '../../lab/index.js';
import { race, timed, type Runs } from '../timing.js';
import { tsshOn } from '../tools/tssh.js';

const SERVERS = 10;
const FILES = {
  'states/top.yaml': "'*': [peers]\n",
  'states/peers.yaml': '/srv/peers-{{host.name}}: { file.managed: { source: peers.hbs } }\n',
  'states/peers.hbs': '{{#each (hosts "web*")}}\n{{name}} {{facts.fqdn}} {{join facts.ipv4}}\n{{/each}}\n',
};

/** Every host gets a file that lists the facts of all of them. */
export async function facts(runs: Runs) {
  const servers = await Promise.all(Array.from({ length: SERVERS }, () => startHost('python')));
  const contenders = [100, 1000].map((count) => {
    const hosts = Array.from({ length: count }, (_, index) => [
      `web${index}`,
      { ...servers[index % SERVERS].settings(), state_dir: `/var/lib/tssh-web${index}` },
    ]);
    const tssh = tsshOn(Object.fromEntries(hosts), FILES);
    async function run() {
      for (const server of servers) server.sh('rm -f /srv/peers-*');
      const sample = await timed(tssh('apply', '*'));
      for (const server of servers) {
        const listed = Number(server.sh(`cat /srv/peers-* | grep -c '127\\.0\\.0\\.1'`));
        if (listed !== (count * count) / SERVERS)
          throw new Error(`${server.name} lists ${listed} addresses.`);
      }
      return sample;
    }
    return { name: `${count} hosts`, hosts: count, runs: Math.ceil(runs.large / 3), run };
  });
  await race("A list of every host's facts, written to every host", contenders);
}
