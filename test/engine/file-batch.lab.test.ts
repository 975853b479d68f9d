// Steps that share a request, and new files that share their forks, end as they would one at a time.
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { counted, file, paused, remains, run, SHELLS, stageOn } from '../survival/stage.js';

const filesIn = (folder: string, names: string[], more = {}) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}`, file(`in ${name}`, more)]));
const FOUR = ['a', 'b', 'c', 'd'];
const PLUGIN = `
  import { change, contentOf, defineState, right, z } from 'tssh';
  const writing = (content) => async ({ name: path }, host) =>
    (await host.exists(path))
      ? right('it exists')
      : change({ todo: 'write', done: 'wrote', operations: [{ kind: 'write', path, content, mode: 0o644 }] });
  const define = (name, more) =>
    defineState({ name, summary: 'A file.', platforms: ['posix'], effects: 'files', schema: z.strictObject({ name: z.string() }), ...more });
  const bytes = () => Promise.reject(new Error('no bytes'));
  export const unreadable = define('file.unreadable', { check: writing({ ...contentOf('x'), bytes }) });
  const operations = (path) => [{ kind: 'write', path, content: { ...contentOf('x'), bytes }, mode: 0o644 }];
  export const rash = define('file.rash', {
    check: async ({ name }) => change({ todo: 'write', done: 'wrote', operations: operations(name) }),
  });
  export const marked = define('file.marked', { check: async () => right('it waits'), react: writing(contentOf('x')) });`;

describe.each(['debian', 'busybox'])('on %s', (image) => {
  let host;
  let stage;
  beforeAll(async () => {
    host = await startHost(image);
    host.sh('mkdir -p /srv /usr/local/bin');
    stage = stageOn(host);
  });
  const listing = (folder: string) =>
    host.sh(`cd ${folder}; ls -A | while read -r name; do stat -c '%n %a %U %G' "./$name"; done`);

  test('new files of any name arrive with one move, and a rollback removes them', async () => {
    const names = ['-', '-t', '*', '$(id)', 'it\'s "so"', 'two words'];
    host.sh('mkdir /srv/odd');
    host.write('/usr/local/bin/mv', `#!/bin/sh\n${counted('mv')}\nexec /bin/mv "$@"\n`);
    host.sh('chmod 755 /usr/local/bin/mv');
    const { report } = await stage.apply(filesIn('/srv/odd', names, { mode: '4750', user: 'plain' }));
    host.sh('rm /usr/local/bin/mv');
    expect(report.steps.map(({ status }) => status)).toEqual(names.map(() => 'changed'));
    expect([report.roundTrips, stage.count('mv')]).toEqual([4, 1]);
    for (const name of names) {
      expect(host.read(`/srv/odd/${name}`).toString()).toBe(`in ${name}\n`);
      expect(listing('/srv/odd')).toContain(`./${name} 4750 plain root\n`);
    }
    expect((await stage.json('rollback')).code).toBe(0);
    expect(listing('/srv/odd')).toBe('');
  });

  test.each([
    ['private', ':', 'root'],
    ['setgid', 'chgrp plain . && chmod 2755 .', 'plain'],
    ['open', 'chmod 1777 .', 'root'],
    ['foreign', 'chown plain .', 'root'],
  ])(
    'a directory that is %s gives new files the group that it should, and keeps nothing else',
    async (name, setUp, group) => {
      host.sh(`mkdir /srv/${name}; cd /srv/${name}; ${setUp}`);
      expect((await stage.apply(filesIn(`/srv/${name}`, FOUR, { mode: '640' }))).code).toBe(0);
      expect(listing(`/srv/${name}`)).toBe(FOUR.map((each) => `./${each} 640 root ${group}\n`).join(''));
    },
  );

  test("a failure is its own step's, and only what changed is reacted to or left pending", async () => {
    host.sh(
      'mkdir -p /srv/mixed/fixed; mount -t tmpfs -o ro none /srv/mixed/fixed; echo "in right" >/srv/mixed/right',
    );
    const names = ['first', 'fixed/refused', 'right', 'last'];
    const reactions = names.map((name) => [
      name,
      run(counted(name.slice(0, 5)), { onchanges: [`/srv/mixed/${name}`] }),
    ]);
    const { report, steps } = await stage.apply({
      ...filesIn('/srv/mixed', names),
      ...Object.fromEntries(reactions),
    });
    expect(report.steps.map(({ status }) => status).join(' ')).toBe(
      'changed failed ok changed changed skipped ok changed',
    );
    expect(steps['/srv/mixed/fixed/refused'].comment).toMatch(/read-only/i);
    expect(host.sh('ls /var/lib/tssh/owed')).toBe('');
  });

  test('on a disk that fills, the files that fit are whole and the others absent', async () => {
    host.sh('mkdir /srv/small; mount -t tmpfs -o size=64k,mode=755 none /srv/small');
    const text = 'x'.repeat(28_000);
    const { statuses } = await stage.apply(
      Object.fromEntries(FOUR.map((name) => [`/srv/small/${name}`, file(text)])),
    );
    expect(Object.values(statuses)).toEqual(['changed', 'changed', 'failed', 'failed']);
    expect(host.sh('cd /srv/small; ls -A; cat a b')).toBe(`a\nb\n${text}\n${text}\n`);
  });

  test('a step sees the owner that an earlier one has just renumbered', async () => {
    host.sh('echo crew:x:4001: >>/etc/group; mkdir /srv/crew');
    const { code } = await stage.apply({
      '/srv/crew/before': file('x', { group: 'crew' }),
      '/etc/group': { 'file.replace': { pattern: '^crew:x:4001:', repl: 'crew:x:4002:' } },
      '/srv/crew/after': file('x', { group: 'crew' }),
    });
    expect([code, host.sh('stat -c %g /srv/crew/before /srv/crew/after')]).toEqual([0, '4001\n4002\n']);
  });

  describe("with a plugin's file function", () => {
    let own;
    beforeAll(() => {
      own = stageOn(host);
      own.project.write('plugins/file.js', PLUGIN);
    });

    test('content that cannot be read fails its own step alone', async () => {
      host.sh('mkdir /srv/unread');
      const { report } = await own.apply({
        ...filesIn('/srv/unread', ['a', 'b']),
        '/srv/unread/c': 'file.unreadable',
        ...filesIn('/srv/unread', ['d']),
      });
      expect(report.steps.map(({ status }) => status).join(' ')).toBe('changed changed failed changed');
      expect(report.steps[2].comment).toContain('no bytes');
      expect(host.sh('ls -A /srv/unread')).toBe('a\nb\nd\n');
    });

    test('a request that cannot be built does not leave a finished reaction pending', async () => {
      const paid = { '/srv/paid': file('x'), react: run(counted('paid'), { onchanges: ['/srv/paid'] }) };
      const { report } = await own.apply({ ...paid, '/srv/rash': 'file.rash' });
      expect(report.steps.map(({ status }) => status).join(' ')).toBe('changed changed failed');
      const again = await own.apply(paid);
      expect([again.report.status, again.report.warnings ?? [], own.count('paid')]).toEqual(['ok', [], 1]);
    });

    test('a rollback runs no reaction that is not pending', async () => {
      host.sh('mkdir /srv/calm; cd /srv/calm; touch a b; chmod 644 a b');
      const { code } = await own.apply({
        '/srv/calm/a': { 'file.managed': { mode: '600' } },
        '/srv/calm/b': { 'file.managed': { mode: '600' } },
        '/srv/calm/mark': { 'file.marked': { watch: ['/srv/calm/b'] } },
      });
      expect([code, host.sh('cd /srv/calm; ls; rm mark; chmod 644 b')]).toEqual([0, 'a\nb\nmark\n']);
      expect((await own.json('rollback')).code).toBe(0);
      expect(listing('/srv/calm')).toBe('./a 644 root root\n./b 644 root root\n');
    });
  });

  test('a move that fails half-way is taken back, so each step still makes its own change', async () => {
    const half = '#!/bin/sh\nrm "$0"; /bin/mv "$5" .; mkdir a; exit 1\n';
    host.write('/usr/local/bin/mv', half);
    host.sh('chmod 755 /usr/local/bin/mv; mkdir /srv/half');
    const { statuses } = await stage.apply(filesIn('/srv/half', FOUR));
    expect(Object.values(statuses).join(' ')).toBe('failed changed changed changed');
    expect(host.sh('ls -A /srv/half')).toBe('a\nb\nc\nd\n');
  });

  test('a move that outlives its killed shell takes away nothing that the run has written since', async () => {
    host.write('/usr/local/bin/mv', `#!/bin/sh\nrm "$0"; ${paused('late')}; exec /bin/mv "$@"\n`);
    host.sh('chmod 755 /usr/local/bin/mv; mkdir /srv/late');
    const relay = await startRelay(host);
    const applying = stageOn(host, {}, relay).start(filesIn('/srv/late', FOUR));
    await stage.appears('/srv/late.count');
    host.sh(`kill -9 $(${SHELLS})`);
    relay.cut();
    expect((await applying.result()).code).toBe(0);
    stage.go('late');
    await expect.poll(() => remains(host)).toBe('');
    expect(host.sh('ls -A /srv/late')).toBe('a\nb\nc\nd\n');
  });

  /** Applies four new files, and calls `fault` while the host is about to move them. */
  async function interrupted(name: string, fault: (relay) => unknown, ...flags: string[]) {
    const relay = await startRelay(host);
    const behind = stageOn(host, {}, relay);
    host.write('/usr/local/bin/mv', `#!/bin/sh\nrm "$0"; ${counted(name)}; sleep 600\n`);
    host.sh(`chmod 755 /usr/local/bin/mv; mkdir /srv/${name}`);
    const states = {
      ...filesIn(`/srv/${name}`, FOUR),
      react: run(counted(`${name}-react`), { onchanges: [`/srv/${name}/d`] }),
    };
    const applying = behind.start(states, ...flags);
    await behind.appears(`/srv/${name}.count`);
    await fault(relay);
    return { ...(await applying.result()), states };
  }

  test('a cut connection loses none of the steps, and leaves nothing behind', async () => {
    const { statuses } = await interrupted('cut', (relay) => relay.cut());
    expect(new Set(Object.values(statuses))).toEqual(new Set(['changed']));
    expect([host.sh('ls -A /srv/cut'), stage.count('cut-react')]).toEqual(['a\nb\nc\nd\n', 1]);
    await expect.poll(() => remains(host)).toBe('');
    expect(host.sh('cat /var/lib/tssh/undo/*/log | grep -c /srv/cut/')).toBe('4\n');
  });

  test('when the host stays away, the outcome of every step that was sent is unknown', async () => {
    const { report, states } = await interrupted(
      'away',
      (relay) => relay.stop(),
      '--reconnect-timeout',
      '1s',
    );
    const unknown = { status: 'failed', comment: expect.stringContaining('outcome unknown') };
    expect(report.steps).toMatchObject([unknown, unknown, unknown, unknown, { status: 'skipped' }]);
    await stage.json('unlock', 'web1');
    expect((await stage.apply(states, '--lock-wait', '60s')).code).toBe(0);
    expect([host.sh('ls -A /srv/away'), stage.count('away-react')]).toEqual(['a\nb\nc\nd\n', 1]);
  });

  test('a reboot just after the move loses no reaction', async () => {
    const { statuses, states } = await interrupted('boot', (relay) => {
      host.sh('cd /srv/boot; mv .tssh-*/* .');
      host.sh('mount -t tmpfs none /proc/sys/kernel/random; echo 0 >/proc/sys/kernel/random/boot_id');
      relay.cut();
    });
    expect(Object.values(statuses).join(' ')).toBe('failed failed failed failed skipped');
    expect((await stage.apply(states)).code).toBe(0);
    expect([host.sh('ls -A /srv/boot'), stage.count('boot-react')]).toEqual(['a\nb\nc\nd\n', 1]);
  });
});
