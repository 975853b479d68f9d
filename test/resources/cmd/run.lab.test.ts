import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';

let debian, busybox;
beforeAll(async () => {
  [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);
});

test('runas takes the first tool that the host has, and names them when there is none', async () => {
  const who = `
who: { cmd.run: { name: 'id -un; id -Gn; echo "$HOME $USER"; pwd', runas: plain } }
guarded: { cmd.run: { name: 'true', onlyif: 'true', runas: plain } }
`;
  const expectRuns = async (host) => {
    const { steps } = await sceneOn(host).apply(who);
    expect(steps.who.changes.stdout, steps.who.comment).toBe(
      'plain\nplain extra\n/home/plain plain\n/home/plain',
    );
    expect(steps.guarded.status).toBe('changed');
  };
  for (const host of [debian, busybox]) host.sh('echo extra:x:2000:plain >>/etc/group');
  for (const tools of ['/usr/bin/su', '/usr/sbin/runuser /usr/bin/sudo']) {
    debian.sh(`rm ${tools}`);
    await expectRuns(debian);
  }
  await expectRuns(busybox);

  debian.sh('rm /usr/bin/setpriv /sbin/start-stop-daemon');
  const { steps } = await sceneOn(debian).apply(who);
  const missing = { status: 'failed', comment: expect.stringContaining('none of su, runuser, sudo') };
  expect(steps).toMatchObject({ who: missing, guarded: missing });
});

test('the arguments that judge a command, or start it another way', async () => {
  busybox.write('/opt/bin/hello', '#!/bin/sh\necho hello\n');
  busybox.sh('chmod +x /opt/bin/hello');
  const { steps, statuses } = await sceneOn(busybox).apply(`
path: { cmd.run: { name: hello, prepend_path: /opt/bin, onlyif: hello } }
behind: { cmd.run: { name: 'until [ -e /tmp/go ]; do sleep 0.1; done; cat >/tmp/bg', bg: true, stdin: later } }
excused: { cmd.run: { name: 'echo already there >&2; exit 9', success_stderr: already } }
not-excused: { cmd.run: { name: 'echo already; exit 9', success_stderr: already } }
late: { cmd.run: { name: 'echo fine; sleep 600', success_stdout: fine, timeout: 1 } }
quiet: { cmd.run: { name: 'echo secret', output_loglevel: quiet } }
same: { cmd.run: { name: 'echo work; echo changed=no comment=\\"as it was\\"', stateful: true } }
silent: { cmd.run: { name: 'true', stateful: true } }
moved: { cmd.run: { name: cat, stdin: '{"changed": true, "rows": 3}', stateful: true } }
garbled: { cmd.run: { name: 'echo some words', stateful: true } }
no-shell: { cmd.run: { name: 'true', shell: /bin/absent, unless: 'true' } }
`);
  expect(statuses).toEqual({
    path: 'changed',
    behind: 'changed',
    excused: 'changed',
    'not-excused': 'failed',
    late: 'failed',
    quiet: 'changed',
    same: 'ok',
    silent: 'ok',
    moved: 'changed',
    garbled: 'failed',
    'no-shell': 'failed',
  });
  expect([steps.path.changes.stdout, steps.quiet.changes.stdout]).toEqual(['hello', '']);
  expect([steps.same.comment, steps.moved.changes.rows]).toEqual(['as it was', 3]);
  busybox.sh('touch /tmp/go');
  await expect.poll(() => busybox.trySh('cat /tmp/bg').stdout).toBe('later');
});

test('the test functions end as they say, and cmd.wait runs only on a change', async () => {
  const { steps, statuses } = await sceneOn(busybox).apply(`
nop: test.nop
calm: test.succeed_without_changes
moved: test.succeed_with_changes
broken: { test.fail_without_changes: { comment: Not for this system } }
half: test.fail_with_changes
custom: { test.configurable_test_state: { changes: false, comment: Fine, warnings: [old] } }
notice: { test.show_notification: { text: Read this } }
relay: { test.nop: { watch: [moved] } }
idle: { cmd.wait: { name: 'echo idle >>/tmp/waited', watch: [calm] } }
woken: { cmd.wait: { name: 'echo woken >>/tmp/waited', watch: [calm, relay] } }
`);
  expect(Object.values(statuses).join(' ')).toBe('ok ok changed failed failed ok ok changed ok changed');
  expect([steps.broken, steps.custom, steps.notice].map(({ comment }) => comment)).toEqual([
    'Not for this system',
    'Fine\nWarning: old',
    'Read this',
  ]);
  expect([steps.broken.changes, Object.keys(steps.half.changes)]).toEqual([{}, ['testing']]);
  expect(busybox.sh('cat /tmp/waited')).toBe('woken\n');
});

test('a script runs with its arguments and input though /tmp is noexec, and is gone afterwards', async () => {
  const { apply, project } = sceneOn(busybox);
  project.write(
    'states/show.sh.hbs',
    '#!/bin/sh -e\nprintf "[%s]" {{host.name}} "$(id -un)" "$(cat)" "$@"\n',
  );
  project.write('states/bare', 'echo "${0##*/}" $#; exit 3');
  project.write('states/slow', 'sleep 600');
  project.write('states/sum.awk', '#!/bin/awk -f\nBEGIN { print 6 * 7 }\n');
  busybox.sh('mkdir -m 1777 /scratch && mount -t tmpfs -o noexec tmpfs /scratch');
  const { steps } = await apply(`
listed: { cmd.script: { source: show.sh.hbs, args: ['a b', $(x), ''], runas: plain, stdin: fed, env: { TMPDIR: /scratch } } }
named: { cmd.script: { name: "salt://show.sh.hbs one 'two words'", env: { TMPDIR: /scratch } } }
words of an id: { cmd.script: { source: bare, success_retcodes: 3, env: { TMPDIR: /scratch } } }
sum.awk: { cmd.wait_script: { watch: [named] } }
slow: { cmd.script: { timeout: 1, env: { TMPDIR: /scratch } } }
`);
  expect(Object.values(steps).map(({ status, changes }) => `${status} ${changes.stdout}`)).toEqual([
    'changed [web1][plain][fed][a b][$(x)][]',
    'changed [web1][root][][one][two words]',
    'changed bare 0',
    'changed 42',
    'failed ',
  ]);
  await expect.poll(() => busybox.sh('ls -A /scratch')).toBe('');
});
