// The tests share one host, and each goes on from what those before it left. TSSH_TEST_ENGINE, which is podman or
// docker, chooses the engine and adds the tests that are too slow for CI.
import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { noteCalls, statesOf } from '../database/servers.js';
import { failure, settle } from '../settle.js';
import { importImage, PODMAN } from './engines.js';

const engine = process.env.TSSH_TEST_ENGINE ?? 'podman';
const CLI = engine === 'podman' ? PODMAN : 'docker';
const [RUNNING, QUICK] = ['docker_container.running', { image: 'app', init_delay: 0.2 }];
const slowTest = process.env.TSSH_TEST_ENGINE ? test : () => {};

let host;
let apply;
let takeCalls;

const cli = (words: string) => host.sh(`${CLI} ${words}`).trim();
const show = (name: string, format: string) => cli(`container inspect -f '${format}' ${name}`);
const stateOf = (name: string) => show(name, '{{.Id}} {{.State.Status}}');
const names = (prefix: string) =>
  cli(`ps -a --format '{{.Names}}' --filter name=^${prefix}`).split('\n').sort();
const container = (args = {}): [string, object] => [RUNNING, { ...QUICK, network_mode: 'none', ...args }];
const run = (steps, ...flags: string[]) => apply(statesOf(steps), ...flags);

beforeAll(async () => {
  host = await startHost('containers');
  ({ apply } = sceneOn(host, { project: 'shop' }));
});

test('before the engine is installed, a plan says so, and what is to be absent is', async () => {
  const [web, old] = [container({ engine: 'docker' }), ['docker_volume.absent', { engine: 'docker' }]];
  const alone = await run({ old, web }, '--dry-run');
  expect(alone.steps).toMatchObject({
    old: { status: 'ok' },
    web: failure('Install docker.io or docker-ce'),
  });
  const planned = await run(
    { install: ['cmd.run', { name: 'apt-get install docker.io' }], web },
    '--dry-run',
  );
  expect(planned.steps.web).toMatchObject({ status: 'changed', uncertain: true });

  if (engine === 'docker') {
    host.sh('apt-get update && apt-get install -y docker.io');
    const name = 'dockerd --storage-driver=vfs --oom-score-adjust=0';
    await run({ start: ['cmd.run', { name, bg: true, prepend_path: '/usr/local/bin' }] });
    await expect.poll(() => host.trySh('docker info').code, { timeout: 60_000 }).toBe(0);
  }
  host.sh(importImage(CLI, 'app'));
  takeCalls = noteCalls(host, engine);
});

const PASSWORD = `Zq7 it's "$HOME" # \\ é `;
const WEB = {
  ...QUICK,
  entrypoint: ['/bin/sh', '-c'],
  command: `'exec /bin/serve "two words"'`,
  env: [{ PASSWORD, KEY: 'Zq7\r\nsecond line\n' }, 'PATH=/bin', 'EMPTY='],
  labels: { team: 'a=b, c' },
  user: '0:0',
  working_dir: '/bin',
  hostname: 'shop',
  binds: ['/srv/www/:/www:ro,z', 'uploads:/uploads'],
  volumes: '/data',
  tmpfs: { '/scratch': 'size=1m' },
  port_bindings: ['8080:80', '127.0.0.1:9000-9001:9000-9001/udp', 81],
  ports: 82,
  networks: [{ front: [{ aliases: ['site'] }, { ipv4_address: '10.8.0.9' }] }, { back: { aliases: 'api' } }],
  dns: '127.0.0.1',
  dns_search: 'lab',
  extra_hosts: { db: '10.8.0.7' },
  restart_policy: 'on-failure:3',
  stop_signal: 'SIGTERM',
  stop_timeout: 5,
  read_only: true,
  stdin_open: true,
  cap_drop: 'ALL',
  cap_add: ['net_bind_service', 'CAP_CHOWN'],
  security_opt: 'no-new-privileges',
  group_add: 44,
  sysctls: { 'net.core.somaxconn': 99 },
  ulimits: ['nofile=500', 'nproc=900:1000'],
  shm_size: '1M',
  log_driver: 'json-file',
  log_opt: { 'max-size': '1m' },
};
const stack = (web = {}) => ({
  front: ['docker_network.present', { subnet: '10.8.0.0/24', gateway: '10.8.0.254', labels: ['a=b'] }],
  back: ['docker_network.present', { internal: true, driver: 'bridge', subnet: '10.5.0.1/24' }],
  uploads: ['docker_volume.present', { driver: 'local' }],
  web: [RUNNING, { ...WEB, ...web }],
});
const page = () => host.sh('busybox wget -qO- http://10.8.0.9/www/page');

test('a container gets its settings, and no variable reaches an argument, a label or a report', async () => {
  host.write('/srv/www/page', 'hello');
  const first = await settle(apply, statesOf(stack()));
  expect(Object.values(first.statuses)).toEqual(Array(4).fill('changed'));
  expect(await (await fetch(`http://${host.address}:8080/www/page`)).text()).toBe('hello');
  expect(
    cli(`exec web /bin/sh -c 'printf "[%s]" "$PASSWORD" "$KEY" "\${EMPTY-unset}" "$PWD"; ulimit -n'`),
  ).toBe(`[${PASSWORD}][Zq7\r\nsecond line\n][][/bin]500`);
  const seen = [
    JSON.stringify(first.report),
    ...takeCalls().filter((call) => !call.includes('exec web')),
    show('web', '{{json .Config.Labels}}'),
    host.sh('grep -rs "" /var/lib/tssh || :'),
  ].join('\n');
  expect(seen).toContain('--env-file');
  expect(seen).not.toContain('Zq7');
});

test('a plan names the settings that differ, and a replacement keeps an anonymous volume', async () => {
  cli(`exec web /bin/sh -c 'echo kept >/data/file'`);
  const before = stateOf('web');
  const edits = { env: { PASSWORD: 'new', PATH: '/bin' }, port_bindings: '8081:80', sysctls: undefined };
  const { steps } = await run(stack(edits), '--dry-run');
  expect(steps.web.changes).toEqual({
    'environment.PASSWORD': { old: '(old value)', new: '(new value)' },
    'environment.KEY': { old: '(old value)', new: null },
    'environment.EMPTY': { old: '(old value)', new: null },
    port_bindings: { old: expect.arrayContaining(['8080:80/tcp']), new: '8081:80/tcp' },
    sysctls: { old: 'net.core.somaxconn=99', new: null },
  });
  expect(stateOf('web')).toBe(before);
  expect((await run(stack(edits))).steps.web.comment).toMatch(/^replaced the container, for a change of env/);
  expect([names('web'), cli('exec web /bin/cat /data/file'), page()]).toEqual([['web'], 'kept', 'hello']);
});

test('the old container is back after a replacement that cannot be created, cannot start or exits', async () => {
  const before = stateOf('web');
  for (const [edit, message] of [
    [{ networks: ['front', 'nowhere'] }, /nowhere/],
    [{ entrypoint: '/bin/missing' }, /missing[^]*The old container is back/],
    [{ command: ['echo bad config; exit 3'] }, /bad config[^]*The old container is back/],
  ]) {
    expect((await run({ web: stack(edit).web })).steps.web).toMatchObject({
      ...failure(message),
      changes: {},
    });
    expect([stateOf('web'), page()]).toEqual([before, 'hello']);
  }
  expect(names('web')).toEqual(['web']);
});

const HAND = { environment: { A: 1 }, binds: '/srv/www:/www:rw', restart_policy: 'always' };

test('a container that tssh did not make is kept if it is right, and one whose id begins like a name is left alone', async () => {
  const id = cli('create --name hand --network none -e A=1 -v /srv/www:/www --restart always app');
  // As a replacement leaves them if the host goes down.
  cli('create --name cut.tssh-old --network none app');
  cli('create --name cut --network none app /bin/missing');
  const { steps } = await run({
    hand: container(HAND),
    prefix: container({ name: id.slice(0, 6) }),
    cut: container(),
  });
  expect([steps.hand.comment, stateOf('hand')]).toEqual(['started the container', `${id} running`]);
  expect([steps.prefix.status, steps.cut.status, names('cut')]).toEqual(['changed', 'changed', ['cut']]);
  cli(`rm -f ${id.slice(0, 6)}`);
});

slowTest(
  'images are built, loaded and pulled, and a container follows its image and what it watches',
  async () => {
    host.sh(`docker-registry serve /etc/docker/registry/config.yml >/dev/null 2>&1 &
    ${importImage(CLI, 'localhost:5000/far:1', 'ENV FAR=1')}; ${importImage(CLI, 'saved', 'ENV SAVED=1')}
    ${CLI} save -o /srv/saved.tar saved; ${CLI} rmi saved`);
    await expect.poll(() => host.trySh(`${CLI} push localhost:5000/far:1`).code, { timeout: 30_000 }).toBe(0);
    cli('rmi localhost:5000/far:1');
    const watch = [{ file: 'source' }];
    const steps = (version: number) => ({
      source: [
        'file.managed',
        { name: '/srv/build/Other', contents: `FROM app\nENV V=${version}`, makedirs: true },
      ],
      built: ['docker_image.present', { tag: 1, build: '/srv/build', dockerfile: 'Other', watch }],
      loaded: ['docker_image.present', { load: '/srv/saved.tar', watch }],
      follows: container({ image: 'built:1' }),
      far: container({ image: 'localhost:5000/far:1', watch, watch_action: 'SIGHUP' }),
    });
    const first = await run(steps(1));
    expect(Object.values(first.steps).filter(({ status }) => status !== 'changed')).toEqual([]);
    const far = stateOf('far');
    const second = await run(steps(2));
    expect(second.statuses).toMatchObject({ built: 'changed', loaded: 'ok', far: 'changed' });
    expect(Object.keys(second.steps.follows.changes)).toEqual(['image']);
    expect(cli(`exec follows /bin/sh -c 'echo $V'`)).toBe('2');
    expect(stateOf('far')).toBe(far);
    expect(cli('logs far')).toContain('reloaded');
  },
);

slowTest(
  "an image's own settings are no difference, and a container that may stop is started once",
  async () => {
    host.sh(
      importImage(
        CLI,
        'full',
        'ENTRYPOINT ["/bin/sh", "-c"]',
        'USER 7',
        'WORKDIR /bin',
        'VOLUME /data',
        'EXPOSE 80',
      ),
    );
    const job = { image: 'full', command: ['echo ran'], start: false, init_delay: 1 };
    const steps = (args = {}) => ({
      full: [RUNNING, { ...QUICK, image: 'full', tty: true, entrypoint: '/bin/serve', ...args }],
      job: container(job),
    });
    await settle(apply, statesOf(steps({ user: 0 })));
    expect(cli('logs job')).toBe('ran');
    const { steps: planned } = await run(steps({ entrypoint: undefined, network_mode: 'host' }), '--dry-run');
    expect(planned.full.changes).toEqual({
      command: { old: ['/bin/serve'], new: ['/bin/sh', '-c', '/bin/serve'] },
      user: { old: '0', new: null },
      network_mode: { old: 'bridge', new: 'host' },
    });
  },
);

test('a host that is right takes as many round trips and runs of the engine for many steps as for one of each', async () => {
  const one = {
    app: ['docker_image.present'],
    front: stack().front,
    uploads: stack().uploads,
    hand: container(HAND),
  };
  const absent = ['container', 'image', 'network', 'volume'].flatMap((kind) =>
    [1, 2, 3].map((n) => [`${kind}${n}`, [`docker_${kind}.absent`]]),
  );
  const many = { ...one, cut: container(), ...Object.fromEntries(absent) };
  const costs = [];
  for (const steps of [one, many]) {
    takeCalls();
    const { report } = await run(steps, '--dry-run');
    costs.push([report.status, report.roundTrips, takeCalls().filter((call) => call !== '--version').length]);
  }
  expect(costs).toEqual(Array(2).fill(['ok', costs[0][1], 8]));
});

test('what is in use or holds data is refused, with the way out', async () => {
  cli('network create --subnet 10.9.0.0/24 spare');
  const { steps } = await run({
    hand: ['docker_container.absent'],
    nobody: ['docker_container.stopped'],
    app: ['docker_image.absent'],
    front: ['docker_network.present', { subnet: '10.7.0.0/24' }],
    spare: ['docker_network.present', { subnet: '10.8.0.0/24' }],
    uploads: ['docker_volume.absent'],
    lost: container({ image: 'localhost:5000/lost' }),
  });
  expect(steps).toMatchObject({
    hand: failure('"force: true"'),
    nobody: failure('"error_on_absent: false"'),
    app: failure(/used by .*web/),
    front: failure('used by web'),
    spare: failure('The old network is back'),
    uploads: failure('used by web'),
    lost: failure('Could not pull localhost:5000/lost'),
  });
  expect(cli('network inspect spare')).toContain('10.9.0.0/24');
});

slowTest('with the arguments that allow it, they go, and the containers that used them stay', async () => {
  cli('pause hand');
  const { steps } = await run({
    stop: [
      'docker_container.stopped',
      { containers: ['hand', 'follows'], unpause: true, shutdown_timeout: 1 },
    ],
    'built:1': ['docker_image.absent', { force: true }],
    back: ['docker_network.absent'],
    spare: ['docker_network.present', { subnet: '10.6.0.0/24' }],
    far: container({ image: 'localhost:5000/far:1', force: true }),
  });
  expect(Object.values(steps).filter(({ status }) => status !== 'changed')).toEqual([]);
  expect([show('follows', '{{.State.Status}}'), page()]).toEqual(['exited', 'hello']);
});

slowTest('a Compose project updates only the services that differ', async () => {
  const service = { image: 'app', network_mode: 'none' };
  const project = (services: object) => ({
    file: [
      'file.managed',
      { name: '/srv/shop/compose.yaml', contents: JSON.stringify({ services }), makedirs: true },
    ],
    shop: ['docker_compose.running', { directory: '/srv/shop', one_shot: 'setup', init_delay: 0.2 }],
  });
  const idOf = (name: string) => cli(`ps -aq --filter label=com.docker.compose.service=${name}`);
  const kept = {
    db: { image: 'app' },
    setup: { ...service, command: ['/bin/sleep', '0'] },
    debug: { ...service, profiles: ['debug'] },
  };
  const first = await run(project({ ...kept, api: service, extra: service }));
  expect(first.steps.shop.status, first.steps.shop.comment).toBe('changed');
  const db = idOf('db');

  const next = project({ ...kept, api: { ...service, environment: { A: '1' } } });
  expect((await run(next, '--dry-run')).steps.shop).toMatchObject({ status: 'changed', uncertain: true });
  expect((await run(next)).steps.shop.comment).toBe(
    'updated api (other settings), extra (no longer in the project)',
  );
  expect([idOf('db'), idOf('extra'), idOf('debug')]).toEqual([db, '', '']);
});

test('--prune removes what tssh made, and leaves volumes and what it found', async () => {
  const { report } = await run({ app: ['docker_image.present'] }, '--prune');
  expect(report.steps.filter(({ status }) => status === 'failed')).toEqual([]);
  expect(names('')).toEqual(['cut', 'hand']);
  expect(cli(`network ls --format '{{.Name}}'`)).not.toMatch(/front|shop/);
  expect(cli('volume ls -q')).toContain('uploads');
});
