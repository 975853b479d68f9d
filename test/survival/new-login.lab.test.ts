import { beforeAll, beforeEach, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { file, run, SHELLS, stageOn } from './stage.js';

let host;
beforeAll(async () => {
  host = await startHost('systemd');
});
beforeEach(() => {
  host.sh(`rm -f ${CONFIG}; systemctl restart ssh`);
});

const CONFIG = '/etc/ssh/sshd_config.d/move.conf';
const move = (contents: string, timer: object, name = 'ssh') => ({
  [CONFIG]: file(contents, { revert_unless_reachable: timer }),
  sshd: { 'service.running': { name, watch: [CONFIG] } },
});
const listening = () =>
  host
    .sh(`awk '$4 == "0A" { print $2 }' /proc/net/tcp /proc/net/tcp6 | sed 's/.*://' | sort -u`)
    .trim()
    .split('\n')
    .map((port) => parseInt(port, 16));

test.each(['ssh2', 'openssh'])(
  'over %s, sshd moves to another port and user in one run',
  async (transport) => {
    const states = {
      ...move('Port 2222\nPermitRootLogin no', { within: '10s', port: 2222, user: 'deploy' }),
      who: run('echo "$(id -un) for $SUDO_USER"'),
      cut: run(`kill -9 $(${SHELLS}) 2>/dev/null; :`),
      '/srv/later': file(transport, { revert_unless_reachable: '5s' }),
    };
    const { code, steps, report } = await stageOn(host, { transport }).apply(states);
    expect([code, steps.who.changes.stdout, listening()]).toEqual([0, 'root for deploy', [2222]]);
    expect(report.notices).toEqual([expect.stringContaining('"port: 2222" and "user: deploy"')]);

    if (transport === 'openssh') return;
    const next = await stageOn(host, { port: 2222, user: 'deploy', sudo: true }).apply(
      states,
      '--only',
      'sshd',
    );
    expect([next.statuses, next.report.notices ?? []]).toEqual([{ [CONFIG]: 'ok', sshd: 'ok' }, []]);
  },
);

test('a move to the wrong port is reverted, and the run goes on with the old login', async () => {
  const { steps, statuses } = await stageOn(host).apply({
    ...move('Port 2223', { within: '2s', port: 2222 }),
    cut: run(`kill -9 $(${SHELLS}) 2>/dev/null; :`),
  });
  expect(steps[CONFIG].comment).toMatch(/^The host reverted the change.*2222/);
  expect([statuses.cut, listening()]).toEqual(['changed', [22]]);
});

test('a connection that is lost before the move is confirmed comes back on the new port', async () => {
  const { code } = await stageOn(host).apply({
    ...move('Port 2222', { within: '10s', port: 2222 }),
    cut: run(`kill -9 $(${SHELLS}) 2>/dev/null; :`, { onchanges: [CONFIG] }),
  });
  expect([code, listening()]).toEqual([0, [2222]]);
});

test('a user who could not take over the run does not confirm the change', async () => {
  const { steps } = await stageOn(host, { user: 'plain' }).apply({
    '/home/plain/a': file('x', { revert_unless_reachable: { within: '5s', user: 'deploy' } }),
  });
  expect(steps['/home/plain/a'].comment).toContain('Steps would run as another user, deploy');
  expect(host.trySh('test -e /home/plain/a').code).toBe(1);
});

test('behind ssh.socket, the alias sshd moves the socket, and a revert moves it back', async () => {
  const SOCKET = '/etc/systemd/system/ssh.socket.d/port.conf';
  host.sh('systemctl disable --now ssh 2>&1; systemctl enable --now ssh.socket 2>&1');
  const moveSocket = (port: number, within: string) => ({
    [SOCKET]: file(`[Socket]\nListenStream=\nListenStream=${port}`, {
      makedirs: true,
      revert_unless_reachable: { within, port: 2222 },
    }),
    sshd: { 'service.running': { watch: [SOCKET] } },
  });
  const wrong = await stageOn(host).apply(moveSocket(2223, '2s'));
  expect([wrong.steps[SOCKET].comment, listening()]).toEqual([
    expect.stringMatching(/^The host reverted/),
    [22],
  ]);
  const right = await stageOn(host).apply(moveSocket(2222, '10s'));
  expect([right.code, listening()]).toEqual([0, [2222]]);
});
