import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { apply } from '../../src/index.js';
import { makeScene, statusesOf } from './scene.js';

const staleAt = (text: string, steps: object[] = []) => ({
  status: 'failed',
  error: { code: 'stale-plan', message: expect.stringContaining(text) },
  steps,
});
const FIRST = 'first: { file.managed: { name: DIR/first, contents: a } }\n';

test('an edit of the tree fails only the hosts that it gives other steps, and names each step', async () => {
  const scene = makeScene(
    {
      web: `${FIRST}edited: { cmd.run: { name: 'true' } }\ndropped: { test.nop: {} }`,
      db: `${FIRST}conf: { file.managed: { name: DIR/conf, source: conf.hbs } }`,
    },
    { 'states/conf.hbs': '{{! one }}port 1\n' },
  );
  const plan = await scene.plan();
  scene.setState('web', `${FIRST}edited: { cmd.run: { name: touch DIR/x } }\nadded: { test.nop: {} }`);
  scene.setState('db', `# moved down\n${FIRST}conf: { file.managed: { source: conf.hbs, name: DIR/conf } }`);
  scene.project.write('states/conf.hbs', '{{! two }}port 1\n');
  const { web, db } = await scene.apply(plan);
  expect(web).toMatchObject(
    staleAt(
      '- edited (cmd.run) has other arguments or content\n- added (test.nop) is new\n- dropped (test.nop) is gone',
    ),
  );
  expect(scene.files('web')).toEqual([]);
  expect(statusesOf(db)).toEqual(['first changed', 'conf changed']);
});

test('an uncertain step is approved by its arguments, and those include its source', async () => {
  const state = `make: { cmd.run: { name: mkdir DIR/d } }\nconf: { file.managed: { name: DIR/d/conf, source: conf } }
then: { cmd.run: { name: touch DIR/then, onlyif: test -e DIR/d/conf } }`;
  const scene = makeScene({ web: state }, { 'states/conf': 'reviewed' });
  const plan = await scene.plan();
  scene.project.write('states/conf', 'unreviewed');
  expect((await scene.apply(plan)).web).toMatchObject(staleAt('conf (file.managed) has other'));
  scene.project.write('states/conf', 'reviewed');
  expect(statusesOf((await scene.apply(plan)).web)).toEqual(['make changed', 'conf changed', 'then changed']);
});

test('a moved host is found before its first step, also behind a command, and a step that became right is ok', async () => {
  const scene = makeScene({
    web: `run: { cmd.run: { name: touch DIR/ran } }\nconf: { file.managed: { name: DIR/conf, contents: new } }`,
  });
  scene.hosts.web.sh('echo old > conf');
  const plan = await scene.plan();
  scene.hosts.web.sh('echo OLD > conf');
  expect((await scene.apply(plan)).web).toMatchObject(staleAt('conf (file.managed) would update contents'));
  expect(scene.files('web')).toEqual(['conf']);
  scene.hosts.web.sh('echo new > conf');
  expect(statusesOf((await scene.apply(plan)).web)).toEqual(['run changed', 'conf ok']);
});

test('a move that shows only at its turn stops the host there, within a batch too', async () => {
  const file = (id: string) => `${id}: { file.managed: { name: DIR/${id}, contents: new } }\n`;
  const scene = makeScene({
    web: `wait: { test.nop: { unless: 'cat DIR/late > DIR/b; sleep 0.6' } }\n${file('a')}${file('b')}${file('c')}`,
  });
  scene.hosts.web.sh('echo old > late');
  const plan = await scene.plan();
  const onEvent = ({ type }) => type === 'host-planned' && scene.hosts.web.sh('echo other > late');
  const { web } = await scene.apply(plan, { onEvent });
  expect(web.error).toEqual(staleAt('b (file.managed) would update').error);
  expect(statusesOf(web)).toEqual(['wait ok', 'a changed', 'b failed', 'c skipped']);
  expect(scene.hosts.web.sh('cat b')).toBe('other\n');
});

test.each(['watch', 'listen'])(
  'a %s reaction that became pending since the plan makes it stale, and stays pending',
  async (kind) => {
    const scene = makeScene({
      web: `conf: { file.managed: { name: DIR/conf, contents: new } }
restart: { cmd.wait: { name: 'test -e DIR/works && touch DIR/restarted', ${kind}: [conf] } }`,
    });
    scene.hosts.web.sh('echo new > conf');
    const plan = await scene.plan();
    scene.hosts.web.sh('rm conf');
    await apply(await scene.open(), { targets: ['web'] });
    scene.hosts.web.sh('touch works');
    expect((await scene.apply(plan)).web).toMatchObject(staleAt('has a pending reaction'));
    expect(scene.files('web')).not.toContain('restarted');
    expect((await scene.apply(await scene.plan())).web).toMatchObject({ status: 'changed', error: null });
    expect(scene.files('web')).toContain('restarted');
  },
);

test('onfail and retry work under a plan', async () => {
  const scene = makeScene({
    web: `flaky: { cmd.run: { name: 'test -e DIR/once || ! touch DIR/once', retry: { attempts: 2, interval: 0 } } }
bad: { cmd.run: { name: 'false' } }\nrescue: { cmd.run: { name: 'true', onfail: [bad] } }`,
  });
  const { web } = await scene.apply(await scene.plan());
  expect([web.error, ...statusesOf(web)]).toEqual([null, 'flaky changed', 'bad failed', 'rescue changed']);
});

test('a host that did not compile in the plan is not changed once it does', async () => {
  const scene = makeScene({
    web: `{{#if (eq facts.kernel "Linux")}}\nx: { no.such: {} }\n{{/if}}`,
    db: FIRST,
  });
  const plan = await scene.plan();
  scene.setState('web', FIRST);
  expect(await scene.apply(plan)).toMatchObject({
    web: staleAt('no steps for this host'),
    db: { status: 'changed' },
  });
  expect(scene.files('web')).toEqual([]);
});

const SHARED = `${FIRST}pool: { file.append: { name: DIR(lb)/pool, text: '{{host.name}}', delegate: lb } }
migrate: { cmd.run: { name: 'echo {{host.name}} >> DIR(lb)/migrated', run_once: true } }
reload: { cmd.wait: { name: touch DIR/reloaded, watch: [{ hosts: lb, id: late }] } }`;
const LB = `make: { cmd.run: { name: rm DIR/late } }\nlate: { file.managed: { name: DIR/late } }`;

test('waits, run_once and several edits of one file on a delegate are applied as planned', async () => {
  const scene = makeScene({ web1: SHARED, web2: SHARED, lb: LB });
  scene.hosts.lb.sh('touch pool late');
  const hosts = await scene.apply(await scene.plan(), { parallel: 1 });
  expect(Object.values(hosts).map(({ status, error }) => [status, error])).toEqual(
    Array(3).fill(['changed', null]),
  );
  expect(scene.hosts.lb.sh('sort pool; cat migrated')).toBe('web1\nweb2\nweb1\n');
  expect(scene.files('web2')).toContain('reloaded');
});

test('a delegate that has moved is found before the first step', async () => {
  const scene = makeScene({ web1: SHARED, web2: SHARED, lb: LB });
  scene.hosts.lb.sh('touch pool late');
  const plan = await scene.plan();
  scene.hosts.lb.sh('echo by hand > pool');
  expect(await scene.apply(plan)).toMatchObject({
    web1: staleAt('pool (file.append)'),
    web2: staleAt('pool (file.append)'),
  });
  expect([scene.files('web1'), scene.hosts.lb.sh('cat pool')]).toEqual([[], 'by hand\n']);
});

test("a step that waits for another host's output hides no move of a later step, and lets no other output into a command", async () => {
  const scene = makeScene({
    db: 'token: { file.read: { name: DIR/token } }',
    web: `join: { file.managed: { name: DIR/d/join, makedirs: true, contents: '{{output "token" host="db"}}' } }
more: { file.append: { name: DIR/d/join, text: more } }\n${FIRST}`,
    app: `run: { cmd.run: { name: 'true' } }\nuse:\n  cmd.run:\n    name: touch DIR/{{quote (output "token" host="db")}}`,
  });
  scene.hosts.db.sh('echo one > token');
  const plan = await scene.plan();
  scene.hosts.web.sh('echo by hand > first');
  scene.hosts.db.sh('echo two > token');
  const { web, app } = await scene.apply(plan);
  expect(web).toMatchObject(staleAt('Nothing was changed.\n- first (file.managed)'));
  expect([app.error.code, scene.files('app')]).toEqual(['stale-plan', []]);
  scene.hosts.web.sh('rm first');
  scene.hosts.db.sh('echo one > token');
  expect(await scene.apply(plan)).toMatchObject({ web: { status: 'changed' }, app: { status: 'changed' } });
});

test('outputs and sources that the plan read are part of it', async () => {
  const using = (field: string) =>
    `run: { cmd.run: { name: 'true' } }\njoin: { file.managed: { name: DIR/join, contents: '{{lookup (output "token" host="db") "${field}"}}' } }`;
  const scene = makeScene({
    db: 'token: { file.read: { name: DIR/token, format: json } }',
    web: using('a'),
    copy: `${FIRST}ca: { file.managed: { name: DIR/ca, source: 'host://dbDIR(db)/token' } }`,
  });
  scene.hosts.db.sh(`echo '{"a":"one","b":"two"}' > token`);
  const plan = await scene.plan();
  scene.hosts.db.sh(`echo '{"a":"new","b":"two"}' > token`);
  const moved = await scene.apply(plan);
  expect(moved.web.error).toEqual(staleAt('uses an output that has changed').error);
  expect(moved.copy).toMatchObject(staleAt('ca (file.managed)'));
  expect([scene.files('web'), scene.files('copy')]).toEqual([[], []]);

  scene.hosts.db.sh(`echo '{"a":"one","b":"two"}' > token`);
  scene.setState('web', using('b'));
  expect((await scene.apply(plan)).web).toMatchObject(staleAt('join (file.managed) has other'));
  scene.setState('web', using('a'));
  expect((await scene.apply(plan)).web.error).toBeNull();
  expect(scene.hosts.web.sh('cat join')).toBe('one\n');
});

const managed = (more = '') => `file.managed: { name: DIR/conf, source: t.hbs${more} }`;
const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl';
const UNPREPARED = `ssh_auth.present: { source: t.hbs, user: '{{output "o"}}' }`;

// In each template, VALUE and the var `v` stand for what is edited after the plan.
test.each([
  ['a condition', managed(), '{{#if (eq (output "o") "VALUE")}}on{{/if}}'],
  ['a var in a condition', managed(), '{{#if (eq (output "o") vars.v)}}on{{/if}}'],
  ['a field in a loop', managed(), '{{#each (output "o")}}{{this.VALUE}}{{/each}}'],
  ['a default in a loop', managed(), '{{#each (output "o")}}{{default this.x vars.v}}{{/each}}'],
  ['a name from context', managed(`, context: { a: '{{output "o"}}', b: x }`), '{{VALUE}}'],
  ['the source of a step that cannot be prepared', UNPREPARED, `${KEY} VALUE`],
  ['a var in that source', UNPREPARED, `${KEY} {{vars.v}}`],
  [
    'a link in a folder',
    `file.recurse: { name: DIR/d, source: d, keep_symlinks: true, user: '{{output "o"}}' }`,
    '',
  ],
])('a step that waits for an output is stale after an edit of %s', async (_, call, template) => {
  const scene = makeScene({ web: `o: { cmd.run: { name: 'true' } }\nx:\n  ${call}` }, { 'states/d/a': '' });
  function set(value: string) {
    scene.project.write('states/t.hbs', template.replace('VALUE', value));
    scene.project.write('inventory/vars.yaml', `defaults: { vars: { v: ${value} } }`);
    execFileSync('ln', ['-sfn', value, scene.project.path('states/d/link')]);
  }
  set('a');
  const plan = await scene.plan();
  expect((await scene.apply(plan, { dryRun: true })).web.error).toBeNull();
  set('b');
  expect((await scene.apply(plan, { dryRun: true })).web).toMatchObject(staleAt('has other arguments'));
});
