import { startHost } from '../../lab/index.js';
import { race, timed, type Runs } from '../timing.js';
import { tsshOn } from '../tools/tssh.js';

const SERVERS = 10;
const COUNT = 1000;
const MOST_MEGABYTES = 400;

const FILES = {
  'states/top.yaml': "db: [db]\n'web*': [web]\n",
  // It ends only once every web host has come to its wait, so that all their connections are open together.
  'states/db.yaml':
    "ready: { cmd.run: { name: 'until [ -e /srv/go ]; do sleep 0.2; done', timeout: 10m } }\n",
  'states/web.yaml': `
/srv/before-{{host.name}}: { file.managed: { contents: x } }
/srv/after-{{host.name}}: { file.managed: { contents: x, require: [{ hosts: db, id: ready }] } }
`,
};

/** A thousand hosts wait for one step of another. */
export async function waiting(runs: Runs) {
  const servers = await Promise.all(Array.from({ length: SERVERS }, () => startHost('python')));
  const webs = Array.from({ length: COUNT }, (_, index) => [
    `web${index}`,
    // Each waiting host starts a `sleep` every second. Here they all share one machine, which slows the last logins.
    { ...servers[index % SERVERS].settings(), connect_timeout: '5m', state_dir: `/var/lib/tssh-web${index}` },
  ]);
  const tssh = tsshOn({ db: servers[0].settings(), ...Object.fromEntries(webs) }, FILES);
  const written = (prefix: string) =>
    servers.reduce(
      (sum, server) => sum + server.sh(`find /srv -name '${prefix}-*'`).split('\n').length - 1,
      0,
    );

  async function run() {
    for (const server of servers) server.sh('rm -f /srv/go /srv/before-* /srv/after-*');
    const release = setInterval(() => written('before') === COUNT && servers[0].sh('touch /srv/go'), 2000);
    const sample = await timed(tssh('apply', '*')).finally(() => clearInterval(release));
    if (written('after') !== COUNT) throw new Error(`Only ${written('after')} hosts went on after the wait.`);
    if (sample.megabytes > MOST_MEGABYTES) throw new Error(`It took ${sample.megabytes.toFixed(0)} MB.`);
    return sample;
  }
  await race('Hosts that wait for one step', [
    { name: `${COUNT} hosts`, hosts: COUNT, runs: Math.ceil(runs.large / 3), run },
  ]);
}
