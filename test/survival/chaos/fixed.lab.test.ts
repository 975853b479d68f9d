// What costs too much for the generated trees: a package, a real service and a streamed upload.
import { beforeAll, expect, test } from 'vitest';
import { addDebs, startHost, startRelay } from '../../lab/index.js';
import { counted, remains, run, SHELLS, stageOn } from '../stage.js';

const LARGE = '0123456789abcde\n'.repeat(12_000);

const STATES = {
  '/srv/w/large': { 'file.managed': { source: 'large' } },
  '/srv/w/app.conf': { 'file.replace': { pattern: '^port=.*', repl: 'port=2' } },
  tool: 'pkg.installed',
  app: { 'service.running': { watch: ['/srv/w/app.conf'] } },
  migrate: run(counted('migrate'), { onchanges: ['tool'] }),
};

const RESET = `
  dpkg --purge tool >/dev/null 2>&1; rm -rf /srv/w /srv/*.count; mkdir /srv/w; cd /srv/w
  echo port=1 >app.conf; echo old >large; systemctl reset-failed; systemctl restart app`;
const SNAPSHOT = `
  cd /srv/w; find . -printf '%p %y %m %u\\n' | sort; sha256sum app.conf large
  dpkg-query -W -f '\${Status}\\n' tool; cat /run/app.loaded /srv/tool.count /srv/migrate.count
  ls /var/lib/tssh/owed`;

let host, relay, stage, right, bytesUp;

beforeAll(async () => {
  host = await startHost('systemd');
  // The package's script lasts long enough for a fault to strike while it runs.
  addDebs(host, [{ name: 'tool', version: '1', postinst: `${counted('tool')}; sleep 0.5` }]);
  const unit = '[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=cp /srv/w/app.conf /run/app.loaded\n';
  host.write('/etc/systemd/system/app.service', unit);
  host.sh(`apt-get -qq update; systemctl daemon-reload; ${RESET}`);
  relay = await startRelay(host);
  stage = stageOn(host, {}, relay);
  stage.project.write('states/large', LARGE);
  const { code, statuses } = await stage.apply(STATES);
  expect([code, new Set(Object.values(statuses))]).toEqual([0, new Set(['changed'])]);
  [right, bytesUp] = [host.sh(SNAPSHOT), relay.bytes('up')];
});

const FAULTS = {
  'cut connection': () => relay.cut(),
  'killed shell': () => host.sh(`kill -9 $(${SHELLS})`),
  'killed controller': (faulty) => faulty.kill('SIGKILL'),
};
const MOMENTS = {
  // The large file is most of what goes up, so the middle byte is one of its own.
  upload: (strike) => new Promise((resolve) => relay.after('up', bytesUp >> 1, () => resolve(strike()))),
  installation: (strike) => stage.appears('/srv/tool.count').then(strike),
};

test.for([
  ['cut connection', 'upload'],
  ['killed controller', 'upload'],
  ['killed shell', 'installation'],
  ['killed controller', 'installation'],
])('a %s during the %s loses nothing and repeats nothing', async ([fault, moment]) => {
  host.sh(RESET);
  const faulty = stage.start(STATES);
  await MOMENTS[moment](() => FAULTS[fault](faulty));
  await faulty.done;
  expect(['old\n', LARGE]).toContain(host.read('/srv/w/large').toString());
  if (fault !== 'killed controller') {
    const { code, statuses } = await faulty.result();
    expect([code, new Set(Object.values(statuses))]).toEqual([0, new Set(['changed'])]);
  }

  expect((await stage.apply(STATES, '--lock-wait', '60s')).code).toBe(0);
  expect(host.sh(SNAPSHOT)).toBe(right);
  await expect.poll(() => remains(host)).toBe('');
});
