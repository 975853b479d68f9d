// One mixed plan, with a fault at a seeded byte of its traffic. TSSH_CHAOS_SEEDS says how many seeds to run.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { addDebs, startHost, startRelay } from '../lab/index.js';
import { counted, file, remains, run, SHELLS, stageOn } from './stage.js';

const SEEDS = Number(process.env.TSSH_CHAOS_SEEDS ?? 24);
const LANES = SEEDS > 100 ? 4 : 2;
const FAULTS = ['cut', 'cut', 'kill the shell', 'kill the controller'];
const LARGE = '0123456789abcde\n'.repeat(7000);

const STATES = {
  '/srv/w/dir': { 'file.directory': { mode: '750' } },
  '/srv/w/dir/new': file('new', { user: 'plain' }),
  '/srv/w/dir/second': file('second', { user: 'plain' }),
  '/srv/w/dir/third': file('third', { user: 'plain' }),
  '/srv/w/large': { 'file.managed': { source: 'large' } },
  once: run(`${counted('once')}; sleep 0.1; touch /srv/w/once`, { creates: '/srv/w/once' }),
  '/srv/w/app.conf': { 'file.replace': { pattern: '^port=.*', repl: 'port=2' } },
  line: { 'file.append': { name: '/srv/w/app.conf', text: 'debug=no' } },
  tool: 'pkg.installed',
  '/srv/w/link': { 'file.symlink': { target: 'dir' } },
  '/srv/w/old': 'file.absent',
  always: run(counted('always')),
  app: { 'service.running': { watch: ['/srv/w/app.conf', 'line'] } },
  reindex: run(counted('reindex'), { onchanges: ['/srv/w/dir/third'] }),
  migrate: run(counted('migrate'), { onchanges: ['tool'] }),
};

const RESET = `
  dpkg --purge tool >/dev/null 2>&1; rm -rf /srv/w /srv/*.count; mkdir -p /srv/w/old/deep; cd /srv/w
  echo port=1 >app.conf; echo old >large; systemctl restart app`;
const SNAPSHOT = `
  cd /srv/w; find . -printf '%p %y %m %u %l\\n' | sort; find . -type f | sort | xargs sha256sum
  dpkg-query -W -f '\${Status}\\n' tool; cat /run/app.loaded /srv/once.count /srv/tool.count /srv/migrate.count /srv/reindex.count
  ls /var/lib/tssh/owed`;
const WHOLE = new Set(['old\n', LARGE, 'port=1\n', 'port=2\n', 'port=2\ndebug=no\n']);

async function prepare() {
  const host = await startHost('systemd');
  addDebs(host, [{ name: 'tool', version: '1', postinst: counted('tool') }]);
  const unit = '[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=cp /srv/w/app.conf /run/app.loaded\n';
  host.write('/etc/systemd/system/app.service', unit);
  host.sh(`apt-get -qq update; systemctl daemon-reload; ${RESET}`);
  const relay = await startRelay(host);
  const stage = stageOn(host, {}, relay);
  stage.project.write('states/large', LARGE);
  const { code, statuses } = await stage.apply(STATES);
  expect([code, new Set(Object.values(statuses))]).toEqual([0, new Set(['changed'])]);
  return {
    host,
    relay,
    stage,
    right: host.sh(SNAPSHOT),
    traffic: { up: relay.bytes('up'), down: relay.bytes('down') },
  };
}

function chosenBy(seed: number, traffic) {
  const bytes = createHash('sha256').update(String(seed)).digest();
  const direction = bytes[0] % 2 ? 'up' : 'down';
  const share = bytes.readUInt32BE(4) / 2 ** 32;
  // The large file is most of the bytes that go up, and would get most of the faults.
  const others = traffic[direction] - (direction === 'up' && bytes[2] % 4 ? LARGE.length : 0);
  const byte = Math.floor(share * others);
  const skipped = others < traffic[direction] && bytes[3] % 2 ? LARGE.length : 0;
  return { fault: FAULTS[bytes[1] % FAULTS.length], direction, byte: byte + skipped };
}

describe.concurrent.each(Array.from({ length: LANES }, (_, lane) => lane))('lane %i', (lane) => {
  const seeds = Array.from({ length: SEEDS }, (_, seed) => seed).filter((seed) => seed % LANES === lane);
  let prepared;

  test.sequential.for(seeds)('seed %i', async (seed, { expect }) => {
    const { host, relay, stage, right, traffic } = await (prepared ??= prepare());
    const { fault, direction, byte } = chosenBy(seed, traffic);
    const what = `${fault} at byte ${byte} ${direction}`;
    host.sh(RESET);
    const connections = relay.connections();
    const faulty = stage.start(STATES);
    relay.after(direction, byte, () => {
      if (fault === 'cut') relay.cut();
      else if (fault === 'kill the shell') host.trySh(`kill -9 $(${SHELLS})`);
      else faulty.kill('SIGKILL');
    });
    await faulty.done;
    relay.after(direction, 0);
    for (const path of ['large', 'app.conf'])
      expect(WHOLE, what).toContain(host.read(`/srv/w/${path}`).toString());
    if (fault !== 'kill the controller' && relay.connections() > connections + 1) {
      const { code, statuses } = await faulty.result();
      expect([code, new Set(Object.values(statuses))], what).toEqual([0, new Set(['changed'])]);
    }
    expect(stage.count('always'), what).toBeLessThanOrEqual(1);

    expect((await stage.apply(STATES, '--lock-wait', '60s')).code, what).toBe(0);
    expect(host.sh(SNAPSHOT), what).toBe(right);
    expect(stage.count('always'), what).toBeLessThanOrEqual(2);
    await expect.poll(() => remains(host), { message: what }).toBe('');
  });
});
