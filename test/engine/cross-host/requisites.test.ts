import { expect, test } from 'vitest';
import { isInShard } from '../../../src/engine/fleet/shard.js';
import { file, gate, needs, say, stackOf } from './stack.js';

test('waits in both directions work with one place, and say who waits for what', async () => {
  const stack = stackOf({
    lb: { proxy: say('proxy', needs('web*')) },
    web1: { app: say('app', needs('db', 'database')), last: say('last') },
    db: { database: say('database'), seed: say('seed', needs('web1', 'app')) },
  });
  const { events } = await stack.apply('*', { parallel: 1 });
  expect(stack.log()).toMatch(/^database app last (seed proxy|proxy seed)$/);
  expect(events.flatMap(({ host, activity }) => (activity ? `${host} ${activity.detail}` : []))).toContain(
    'web1 for database on db',
  );
});

test('the steps before a wait are not held up', async () => {
  const stack = stackOf({
    db: { database: { 'cmd.run': { name: 'until test -e DIR/early; do sleep 0.05; done' } } },
    web: { early: file('early'), app: say('app', needs('db', 'database')) },
  });
  await stack.apply();
  expect(stack.log()).toBe('app');
});

test('an awaited step moves ahead where the written order would deadlock', async () => {
  const stack = stackOf({
    db: { seed: say('seed', needs('web', 'app')), other: say('other'), database: say('database') },
    web: { app: say('app', needs('db', 'database')) },
  });
  await stack.apply();
  expect(stack.log()).toBe('database app seed other');
});

test('a failure or an unreachable host skips the waiting step, naming both, and sets off onfail', async () => {
  const stack = stackOf(
    {
      db: { database: gate() },
      cache: { redis: say('redis') },
      web: {
        app: say('app', needs('db', 'database')),
        all: say('all', needs('db')),
        worker: say('worker', needs('cache', 'redis')),
        alarm: say('alarm', { onfail: [{ hosts: 'db', cmd: 'database' }] }),
        free: say('free'),
      },
    },
    ['cache'],
  );
  const { hosts } = await stack.apply();
  expect(hosts.web.steps.slice(0, 3).map(({ status, comment }) => `${status}: ${comment}`)).toEqual([
    'skipped: it needs database (cmd.run) on db, which failed',
    'skipped: it needs database (cmd.run) on db, which failed',
    'skipped: it needs redis on cache, which is unreachable',
  ]);
  expect(stack.log()).toBe('alarm free');
});

test('a host outside the targets or the shard is checked and never changed', async () => {
  const stack = stackOf({
    db: { database: file('database'), migrate: say('migrate') },
    web: {
      app: say('app', needs('db', 'database')),
      bare: say('bare', { require: [{ hosts: 'db', id: 'migrate' }, { hosts: 'db' }] }),
    },
  });
  const { code, json } = await stack.run('apply web --json');
  expect([code, Object.keys(json.hosts), stack.log()]).toEqual([1, ['web'], 'bare']);
  expect(json.hosts.web.steps[0].comment).toMatch(/database \(file.managed\) on db.*Add db to the targets/);
  expect(stack.host.sh('ls')).toBe('state-web\n');

  await stack.apply('db');
  const count = [2, 3, 4, 5].find(
    (n) => isInShard('web', { index: 1, count: n }) !== isInShard('db', { index: 1, count: n }),
  );
  const index = [1, 2, 3, 4, 5].find((each) => isInShard('web', { index: each, count }));
  await stack.apply('*', { shard: `${index}/${count}` });
  expect(stack.log()).toBe('migrate app bare');
});

test('the check of a host outside the targets follows its own waits, and ends at a cycle', async () => {
  const stack = stackOf({
    ca: {
      pem: file('pem'),
      read: { 'file.read': { name: 'DIR/pem', require: ['pem'] } },
      round: file('round', 'new', needs('db', 'round')),
    },
    db: {
      copy: file('copy', "{{output 'read' host='ca'}}"),
      round: file('about', 'new', needs('ca', 'round')),
    },
    web: { app: say('app', needs('db', 'copy')), loop: say('loop', needs('db,ca', 'round')) },
  });
  const said = async (id: string, parallel = 1) =>
    (await stack.apply('web', { parallel })).step('web', id).comment;
  expect(await said('app')).toMatch(/copy \(file.managed\) on db.*read \(file.read\) on ca.*Add ca.*Add db/);
  stack.host.sh('echo new >pem; echo old >copy');
  expect(await said('app')).toMatch(/on db, which is not right \(would update contents\)/);
  stack.host.sh('echo new >copy');
  for (const parallel of [1, 2]) expect(await said('loop', parallel)).toContain('cycle of requisites');
  expect(stack.log()).toBe('app app');
});

test('the output of a bare command on a host outside the targets is missing, not met', async () => {
  const stack = stackOf({
    db: { token: say('token'), word: { 'cmd.read': { name: "echo {{quote (output 'token')}}" } } },
    web: { a: file('a', "{{output 'token' host='db'}}"), b: file('b', "{{output 'word' host='db'}}") },
  });
  const { hosts } = await stack.apply('web');
  const skipped = { status: 'skipped', comment: expect.stringContaining('Add db to the targets') };
  expect([hosts.web.steps, stack.log()]).toMatchObject([[skipped, skipped], '']);
});

test('a canary that skips its steps because of a host outside the targets stops the batches', async () => {
  const web = { app: say('app', needs('db', 'database')) };
  const stack = stackOf({ db: { database: file('database') }, web1: web, web2: web });
  expect((await stack.apply('web*', { batch: 1 })).hosts.web2.error?.code).toBe('max-fail');
});

test('"host" in the place of "hosts" gets a hint', async () => {
  const stack = stackOf({ db: {}, web: { app: say('app', { require: [{ host: 'db' }] }) } });
  await expect(stack.apply()).rejects.toThrow('write "hosts: db"');
});

test('--only brings in the awaited steps of other targets, and --state checks those that it leaves out', async () => {
  const stack = stackOf({
    db: { user: file('user'), database: file('database', 'new', { require: ['user'] }), other: say('other') },
    web: { app: say('app', needs('db', 'database')), more: say('more') },
  });
  expect((await stack.apply('*', { states: ['web'] })).step('web', 'app').comment).toContain(
    'Apply that step to db',
  );
  stack.log();
  const { hosts } = await stack.apply('*', { only: ['app'] });
  expect([hosts.db.steps.map(({ id }) => id), stack.log()]).toEqual([['user', 'database'], 'app']);
});

test('--batch puts awaited hosts first, and is refused if hosts that wait for each other do not fit', async () => {
  const stack = stackOf({
    lb: { proxy: say('lb', needs('web*')) },
    web1: { app: say('web1', needs('db', 'database')) },
    web2: { app: say('web2', needs('*', 'database')) },
    db: { database: say('db') },
  });
  await stack.apply('*', { batch: 1 });
  expect(stack.log()).toBe('db web1 web2 lb');

  stack.setState('db', { database: say('db'), seed: say('seed', needs('web2', 'app')) });
  await expect(stack.apply('*', { batch: 1 })).rejects.toThrow(/web2, db wait for each other/);
  const { events } = await stack.apply('*', { batch: '2,1' });
  expect(events.flatMap(({ batch, hosts }) => (batch ? hosts.join('+') : []))).toEqual([
    'web2+db',
    'web1',
    'lb',
  ]);
});

const BY_FACTS = (step: object) =>
  `{{#if (eq facts.kernel "none")}}\n{{else}}\napp: ${JSON.stringify(step, null, 1).replaceAll('\n', ' ')}\n{{/if}}`;

test.each([
  [{ app: say('app', needs('db', 'seed')) }, /"app" \(cmd.run\) on web waits for "seed" \(cmd.run\) on db/],
  [BY_FACTS(say('app', needs('db', 'seed'))), /requisite cycle across hosts/],
  [
    { app: say('app', needs('db', 'frist')) },
    /"app" on web waits for "frist".* no step on db. Did you mean "first"/,
  ],
  [{ app: say('app', needs('bd', 'first')) }, /no host matches "bd"/],
  [{ app: say('app', { require_in: [{ hosts: 'db' }] }) }, /"require_in" cannot name other hosts/],
  [{ app: say('app', { require: [{ hosts: null }] }) }, /"hosts" must be a target/],
  [{ app: say('app', { require: [{ hosts: 'db', id: [] }] }) }, /"id" must name a step/],
])('%j is refused before anything changes', async (web, message) => {
  const stack = stackOf({ db: { first: say('first'), seed: say('seed', needs('web', 'app')) }, web });
  await expect(stack.apply()).rejects.toThrow(message);
  expect(stack.log()).toBe('');
});

test('validate finds a cycle across hosts without connecting', async () => {
  const states = { db: { seed: say('seed', needs('web')) }, web: { app: say('app', needs('db')) } };
  expect(await stackOf(states, ['db', 'web']).run('validate')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('requisite cycle across hosts'),
  });
});

test('a dry run foretells reactions, and is uncertain of a guard that saw the other host unchanged', async () => {
  const stack = stackOf({
    db: { database: file('database') },
    web: {
      restart: say('restart', { onchanges: [{ hosts: 'db', file: 'DIR/database' }] }),
      migrate: say('migrate', { ...needs('db', 'database'), onlyif: 'test -e DIR/database' }),
    },
  });
  const { step } = await stack.apply('*', { dryRun: true });
  expect([step('web', 'restart').status, step('web', 'migrate').uncertain]).toEqual(['changed', true]);
  expect(stack.host.sh('ls')).toBe('');
});

test("a prereq step waits for its targets' other hosts, and runs only if a target then changes", async () => {
  const stack = stackOf({
    web: {
      drain: say('drain', { prereq: ['app'] }),
      app: file('app', 'new', needs('db', 'data')),
      pause: say('pause', { prereq: ['reload'] }),
      reload: say('reload', { onchanges: [{ hosts: 'db', id: 'data' }] }),
      stop: say('stop', { prereq: ['copy'] }),
      copy: file('copy', "{{output 'read' host='db'}}"),
    },
    db: {
      start: gate(),
      data: file('data', 'new', { require: ['start'] }),
      read: { 'file.read': { name: 'DIR/data', require: ['data'] } },
    },
  });
  await stack.apply();
  expect(stack.log()).toBe('');
  stack.host.sh('touch go');
  await stack.apply();
  expect(stack.log()).toBe('drain pause reload stop');
  await stack.apply();
  expect(stack.log()).toBe('');
});
