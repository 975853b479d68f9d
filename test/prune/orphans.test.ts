import { expect, test } from 'vitest';
import { change, defineState, forget, right, rollback, z } from '../../src/index.js';
import { file, sceneOf } from './scene.js';

const RESTART = "restart: { cmd.wait: { name: 'ls DIR/conf >> DIR/log' } }\n";

test('orphans are listed without changing the status, and only what tssh created and left unchanged is pruned', async () => {
  const { host, project, run, prune, files } = sceneOf();
  host.sh('echo mine > found');
  project.write('states/site/sub/page', 'page');
  await run(`
${['found', 'made', 'edited', 'deleted', 'appended'].map((name) => file(name)).join('')}
more: { file.append: { name: DIR/appended, text: more } }
DIR/link: { file.symlink: { target: made } }
DIR/used: file.directory
DIR/site: { file.recurse: { source: site } }
block: { file.blockreplace: { name: DIR/found, marker_start: '# a', marker_end: '# z', content: x, append_if_not_found: true } }
`);
  host.sh('echo by hand >> edited; rm deleted; touch used/data');

  const listed = await run('');
  expect(listed.status).toBe('ok');
  expect(listed.orphans?.[0]).toEqual({
    function: 'file.managed',
    name: `${host.dir}/found`,
    sls: 'main',
    created: false,
  });
  expect(Object.keys(listed.left)).toEqual([
    'found',
    'made',
    'edited',
    'appended',
    'link',
    'used',
    'site',
    'site/sub',
    'site/sub/page',
  ]);

  const before = files();
  const planned = await prune('', { dryRun: true });
  expect(files()).toEqual(before);
  const pruned = await prune();
  expect(pruned.changed).toEqual(planned.changed);
  expect(pruned.left).toEqual({
    found: 'tssh found it there',
    edited: 'someone has changed it since',
    used: 'it is not empty',
  });
  expect(files()).toEqual(['edited', 'found', 'used', 'used/data']);
  expect(host.sh('cat found')).toBe('found\n');
});

test("a step that keeps a file's content does not make someone else's lines tssh's", async () => {
  const { host, run, prune } = sceneOf();
  await run(file('seed', 'replace: false') + file('whole'));
  host.sh('echo data | tee -a seed whole');
  await run(
    `${file('seed', 'replace: false, mode: 600')}${file('whole')}line: { file.append: { name: DIR/seed, text: x } }`,
  );
  expect(await prune('')).toMatchObject({
    changed: ['prune whole'],
    left: { seed: 'someone has changed it since' },
  });
});

test('another id, state, function or spelling orphans nothing', async () => {
  const { host, project, run, prune, files } = sceneOf();
  host.sh('mkdir real; ln -s real alias');
  await run(['a', 'b', 'c', 'd'].map((name) => file(name)).join('') + 'DIR/real/e: file.touch');
  project.write('states/other.yaml', file('b').replace('DIR', host.dir));
  const result = await prune(`
include: [other]
renamed: { file.managed: { name: DIR//a, contents: a } }
DIR/c: { file.append: { text: c } }
DIR/d: file.absent
DIR/alias/e: file.managed`);
  expect(result.left).toEqual({ 'real/e': 'the states still manage real/e' });
  expect(files()).toEqual(['a', 'alias', 'b', 'c', 'real', 'real/e']);
  expect((await run(`include: [other]`)).left).not.toHaveProperty('d');
});

test('a host that is right costs no further round trip and no write, with orphans too', async () => {
  const [plain, scene] = [sceneOf({ name: null }), sceneOf()];
  await plain.run(file('a'));
  await scene.run(file('a') + file('b'));
  const stamp = () => scene.host.sh("stat -c '%n %i %y' state/projects state/projects/*");
  const before = stamp();
  const { roundTrips } = await plain.run();
  expect(await scene.run()).toMatchObject({ roundTrips, left: {} });
  expect(await scene.run(file('a'))).toMatchObject({ roundTrips, left: { b: true } });
  expect(stamp()).toBe(before);
  expect(plain.host.sh('ls state')).not.toContain('projects');
});

test('a watcher reacts once and never sees the old file beside the new, and a rollback brings the orphan back', async () => {
  const { host, run, prune, open } = sceneOf();
  const conf = (name: string) =>
    `DIR/conf: file.directory\n${file(`conf/${name}`, 'watch_in: [restart]')}${RESTART}`;
  await run(conf('old'));
  await prune(conf('new'));
  expect(host.sh('cat log; rm log')).toBe('old\nnew\n');

  const bare = `DIR/conf: file.directory\n${RESTART}`;
  const { job, changed } = await prune(bare);
  expect(changed).toEqual(['prune conf/new', 'restart']);
  await rollback(await open(), { job });
  expect(host.sh('cat log')).toBe('new\n');
  expect((await run()).left).toEqual({ 'conf/new': true });

  await prune();
  host.sh('echo conf/new > conf/new');
  expect(await prune()).toMatchObject({ changed: [], left: {} });
});

test('nothing is pruned after a failure, in a partial run, or for a host without steps', async () => {
  const { project, run, prune, files } = sceneOf();
  await run(file('a'));
  expect((await prune('broken: { cmd.run: { name: "false" } }')).left).toEqual({
    a: 'broken (cmd.run) failed',
  });
  for (const options of [{ only: ['always'] }, { skip: ['*/b'] }, { states: ['main'] }])
    expect(await prune(file('b'), options)).toMatchObject({
      orphans: [],
      notes: expect.stringContaining('--only'),
    });
  project.write('states/top.yaml', 'other*: [main]\n');
  expect(await prune()).toMatchObject({
    left: { a: true },
    notes: expect.stringContaining('no steps at all'),
  });
  expect(files()).toEqual(['a', 'b']);
});

test('what --state alone gave is no orphan, and counts as created once the top file has it', async () => {
  const { host, project, run, prune, files } = sceneOf();
  project.write('states/extra.yaml', file('extra').replace('DIR', host.dir));
  await run('', { states: ['extra'] });
  expect(await prune()).toMatchObject({ changed: [], orphans: [] });
  await run('include: [extra]');
  await prune('');
  expect(files()).toEqual([]);
});

test('projects see only their own things, and remove none that another still has', async () => {
  const shop = sceneOf();
  const blog = sceneOf({ host: shop.host, name: 'blog' });
  await shop.run(file('shared'));
  await blog.run(file('shared') + file('own'));
  expect((await shop.prune('')).left).toEqual({ shared: 'the project blog has it too' });
  expect((await blog.prune(file('own'))).left).toEqual({ shared: 'tssh found it there' });
  await shop.prune();
  expect(shop.files()).toEqual(['own']);
});

test('a path that comes from an output is an orphan only once its step names another', async () => {
  const { host, run, prune, files } = sceneOf();
  const states = (id: string) => `
which: { file.read: { name: DIR/which } }
${id}: { file.managed: { name: 'DIR/{{output "which"}}', contents: x } }`;
  host.sh('echo one > which');
  await run(states('first'));
  expect(await prune()).toMatchObject({ changed: [], orphans: [] });
  expect(await prune(states('renamed'))).toMatchObject({ changed: [], orphans: [] });
  host.sh('echo two > which');
  expect((await run()).left).toEqual({ one: true });
  await prune();
  expect(files()).toEqual(['two', 'which']);
});

test('a creation that failed or was rolled back is not remembered', async () => {
  const { host, run, prune } = sceneOf();
  await run(file('refused', 'check_cmd: "false"') + file('undone'), { rollbackOnFailure: true });
  host.sh('echo refused > refused; echo undone > undone');
  expect(await prune('')).toMatchObject({ changed: [], orphans: [] });
});

test('forget drops the orphans and nothing else', async () => {
  const { run, prune, open, write, files } = sceneOf();
  await run(file('a') + file('b'));
  write(file('b'));
  const { hosts } = await forget(await open(), { targets: ['*'] });
  expect(hosts.web1).toMatchObject({
    status: 'changed',
    forgotten: [{ name: expect.stringMatching(/\/a$/) }],
  });
  expect((await forget(await open(), { targets: ['*'] })).hosts.web1.status).toBe('ok');
  await prune('');
  expect(files()).toEqual(['a']);
});

test('a plugin joins in through owns, and a thing without a removal is only listed', async () => {
  const schema = z.strictObject({ name: z.string() });
  const state = (name: string, present: boolean, owns, more = {}) =>
    defineState({
      name,
      summary: name,
      platforms: ['posix'],
      schema,
      owns,
      ...more,
      check: async (args, host) =>
        (await host.exists(args.name)) === present
          ? right('right')
          : change({
              todo: name,
              done: name,
              changes: {},
              operations: [{ kind: 'run', command: [present ? 'touch' : 'rm', args.name] }],
            }),
    });
  const thing = (key: string, present: boolean, more = {}) => [
    { kind: 'queue', key, wants: { present }, ...more },
  ];
  const { run, prune, files } = sceneOf({
    functions: [
      state('queue.present', true, ({ name }) =>
        thing(name, true, { removal: { function: 'queue.absent', args: { name } } }),
      ),
      state('queue.absent', false, ({ name }) => thing(name, false), { pruning: { takes: [] } }),
      state('queue.durable', true, ({ name }) => thing(name, true, { exists: (host) => host.exists(name) })),
    ] as never[],
  });
  await run('DIR/a: queue.present\nDIR/b: queue.durable');
  expect(await prune('')).toMatchObject({ orphans: [{ function: 'queue.durable', created: true }] });
  expect(files()).toEqual(['b']);
});
