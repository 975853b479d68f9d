import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { counted, file, paused, run, stageOn } from './stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('debian');
  stage = stageOn(host);
});

const gate = (name: string) => run('false', { creates: `/srv/${name}.go`, failhard: true });
const watched = (name: string, kind = 'watch', more = {}) => ({
  [`/srv/${name}`]: file('new', more),
  gate: gate(name),
  [`restart-${name}`]: {
    [kind === 'onchanges' ? 'cmd.run' : 'cmd.wait']: { name: counted(name), [kind]: [`/srv/${name}`] },
  },
});

test.each(['watch', 'listen', 'onchanges'])(
  'a %s that a failed run left pending is done by the next, once',
  async (kind) => {
    const states = watched(kind, kind);
    expect([(await stage.apply(states)).code, stage.count(kind)]).toEqual([1, 0]);
    stage.go(kind);
    const planned = await stage.apply(states, '--dry-run');
    expect(planned.report.steps.at(-1)).toMatchObject({
      status: 'changed',
      comment: expect.stringContaining('owed'),
    });
    expect([(await stage.apply(states)).code, stage.count(kind)]).toEqual([0, 1]);
    expect([(await stage.apply(states)).report.status, stage.count(kind)]).toEqual(['ok', 1]);
  },
);

test('a reaction that fails stays pending', async () => {
  const states = {
    '/srv/f': file('x'),
    react: run(`${counted('f')}; test -e /srv/f.go`, { onchanges: ['/srv/f'] }),
  };
  await stage.apply(states);
  stage.go('f');
  await stage.apply(states);
  expect([(await stage.apply(states)).report.status, stage.count('f')]).toEqual(['ok', 2]);
});

test('a command that ends well after its controller has died clears its pending reaction', async () => {
  const states = { '/srv/m': file('x'), migrate: run(paused('m'), { onchanges: ['/srv/m'] }) };
  const killed = stage.start(states);
  await stage.appears('/srv/m.count');
  killed.kill('SIGKILL');
  stage.go('m');
  expect([(await stage.apply(states, '--lock-wait', '60s')).report.status, stage.count('m')]).toEqual([
    'ok',
    1,
  ]);
});

test('a change that check_cmd refused leaves nothing pending', async () => {
  host.write('/srv/refused', 'old\n');
  stage.go('refused');
  await stage.apply(watched('refused', 'watch', { check_cmd: 'false' }));
  host.write('/srv/refused', 'new\n');
  expect([(await stage.apply(watched('refused'))).report.status, stage.count('refused')]).toEqual(['ok', 0]);
});

test('--only and --state leave a pending reaction, and one whose step is gone is reported and expires', async () => {
  stage.go('part');
  stage.project.write('states/other.yaml', '{}');
  await stage.apply(watched('part'), '--only', '/srv/part');
  expect((await stage.apply(watched('part'), '--state', 'other')).report.notices).toEqual([]);
  expect([stage.count('part'), (await stage.apply(watched('part'))).code, stage.count('part')]).toEqual([
    0, 0, 1,
  ]);

  await stage.apply(watched('gone'));
  expect(host.sh('cat /var/lib/tssh/owed/*')).not.toContain('echo');
  expect((await stage.apply({})).report.notices).toEqual([
    expect.stringMatching(/restart-gone \(cmd.wait\).*expired/),
  ]);
  expect((await stage.apply({})).report.notices).toEqual([]);
});

test('a state folder as format 1 wrote it is read, a damaged note included', async () => {
  const folder = '/srv/format-1';
  host.write(`${folder}/format`, '1\n');
  const key = host.sh(`printf 'cmd.wait\\0restart-old' | sha256sum | cut -c 1-24`).trim();
  host.write(`${folder}/owed/${key}`, '{"step":"restart-o');
  host.write(`${folder}/hold`, '0 {"who":"root@lab","reason":"why","since":"2026-12-25T10:30:00Z"}\n');
  host.write('/srv/old', 'new\n');
  const old = stageOn(host, { state_dir: folder });
  old.go('old');
  expect((await old.json('release', 'web1')).report.comment).toContain(
    'root@lab since 2026-12-25T10:30:00Z: why',
  );
  expect([(await old.apply(watched('old'))).code, stage.count('old')]).toEqual([0, 1]);
});

test('a prereq runs before a reaction that is pending', async () => {
  const states = { ...watched('pre'), drain: run(counted('drain'), { prereq: ['restart-pre'] }) };
  await stage.apply(states, '--only', '/srv/pre');
  stage.go('pre');
  await stage.apply(states);
  expect([stage.count('drain'), stage.count('pre')]).toEqual([1, 1]);
});

test("a listener's reaction leaves nothing pending for the steps that have had their turn", async () => {
  const states = {
    ...watched('late', 'listen'),
    after: run(counted('after'), { onchanges: ['restart-late'] }),
  };
  stage.go('late');
  await stage.apply(states);
  expect([(await stage.apply(states)).report.status, stage.count('late')]).toEqual(['ok', 1]);
});
