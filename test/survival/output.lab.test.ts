import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { counted, run, stageOn } from './stage.js';

const [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);

/** A stage whose state folder is on a disk of its own. */
function onDisk(host, name: string, size: string) {
  const disk = `/srv/${name}`;
  host.sh(`mkdir -p ${disk} && mount -t tmpfs -o size=${size} none ${disk}`);
  const stage = stageOn(host, { state_dir: `${disk}/state` });
  const usedKilobytes = () => Number(host.sh(`df -k ${disk} | tail -n 1`).split(/\s+/)[2]);
  const command = async (text: string) => {
    const { json } = await stage.project.tssh(['run', 'web1', '--json', '--', text]);
    return json.hosts.web1.steps[0];
  };
  return { ...stage, disk, usedKilobytes, command };
}

test.for([
  ['debian', debian],
  ['busybox', busybox],
])('on %s, output takes bounded space, also that of a child which is left printing', async ([, host]) => {
  const { command, usedKilobytes, go, appears } = onDisk(host, 'bounded', '8m');
  const flood = 'head -c 20000000 /dev/zero';
  const { changes } = await command(`${flood} && seq 20000 && echo trouble >&2`);
  expect(changes).toMatchObject({ retcode: 0, stderr: 'trouble' });
  const numbers = Array.from({ length: 20000 }, (_, index) => `${index + 1}\n`).join('');
  expect(`${changes.stdout}\n`).toBe(`[cut: only the last 64 KB are kept]\n${numbers.slice(-65536)}`);

  const child = `until [ -e /srv/child.go ]; do sleep 0.1; done; ${flood} && touch /srv/printed && sleep 600`;
  expect((await command(`echo own; { ${child}; } &`)).changes).toEqual({
    retcode: 0,
    stdout: 'own',
    stderr: '',
  });
  go('child');
  await appears('/srv/printed');
  expect(usedKilobytes()).toBeLessThan(2500);
});

test('output that does not fit on the state disk is cut, and its command goes on', async () => {
  const { command } = onDisk(debian, 'tiny', '128k');
  const { changes } = await command('head -c 1000000 /dev/zero | tr "\\0" x');
  expect(changes.retcode).toBe(0);
  expect(changes.stdout).toMatch(/^\[cut: /);
});

test('on a full state disk, a command runs, shows its output, and leaves nothing', async () => {
  const { command, disk } = onDisk(debian, 'full', '64k');
  debian.trySh(`cat /dev/zero >${disk}/filler`);
  const { changes } = await command(`ls ${disk}; rm ${disk}/filler; exit 3`);
  expect(changes).toEqual({ retcode: 3, stdout: 'filler\nstate', stderr: '' });
  expect(debian.sh(`find /dev/shm /run /tmp -name '.tssh-*'; ls ${disk}/state/sessions`)).toBe('');
});

test('a command that removes the state folder has an unknown outcome, runs once, and later steps run', async () => {
  const stage = stageOn(debian);
  const { steps } = await stage.apply({
    removes: run(`${counted('removes')}; rm -rf /var/lib/tssh`),
    locked: run('ls /var/lib/tssh/sessions/*.held'),
  });
  expect(steps.removes.comment).toBe('outcome unknown: the state folder was removed while this step ran');
  expect([stage.count('removes'), steps.locked.status]).toEqual([1, 'changed']);
});

test('--stream makes a command wait for a reader that pauses, and loses nothing', async () => {
  const { project, usedKilobytes } = onDisk(debian, 'stream', '64m');
  const lines = 40_000;
  const started = project.spawn([
    'run',
    'web1',
    '--stream',
    '--',
    `seq -f %01000g ${lines}; touch /srv/streamed`,
  ]);
  started.stdout.pause();
  await expect.poll(usedKilobytes).toBeGreaterThan(12_000);
  // The command would end within this time if nothing held it back.
  await new Promise((resolve) => setTimeout(resolve, 1500));
  expect(debian.trySh('test -e /srv/streamed').code).toBe(1);
  expect(usedKilobytes()).toBeLessThan(20_000);
  started.stdout.resume();
  const { code, stdout } = await started.done;
  const numbers = stdout.match(/(?<=│ )\d+$/gm).map(Number);
  expect([code, numbers.length, numbers.every((number, index) => number === index + 1)]).toEqual([
    0,
    lines,
    true,
  ]);
});
