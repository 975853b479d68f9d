import { randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { counted, paused, remains, run, SHELLS, stageOn } from './stage.js';

describe.each(['debian', 'busybox', 'debian13', 'uutils', 'bsd'])('a bad connection to %s', (kind) => {
  let host;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
  });
  const behindRelay = async (settings = {}) => {
    const relay = await startRelay(host);
    return { relay, ...stageOn(host, settings, relay) };
  };

  test.each([
    ['cut', (relay) => relay.cut()],
    ['silent', (relay) => (relay.goSilent(), relay.resume())],
    ['killed', () => host.sh(`kill -9 $(${SHELLS})`)],
  ])('%s during a command: it runs once, with its true result and all its output', async (name, fault) => {
    const { relay, start, appears, count, go, project } = await behindRelay({ keepalive_timeout: '4s' });
    const states = {
      slow: run(`echo one; ${paused(name)}; echo two; exit 3`),
      next: run(counted(`${name}2`)),
    };
    const applying = start(states, '--events', 'events');
    await appears(`/srv/${name}.count`);
    fault(relay);
    // sshd reports a shell's death only when all that shares its output has ended.
    if (name !== 'killed') await expect.poll(relay.connections).toBeGreaterThan(1);
    go(name);
    const { code, steps, report } = await applying.result();
    expect([code, report.error, count(name), count(`${name}2`)]).toEqual([1, null, 1, 1]);
    expect(steps.slow.changes).toMatchObject({ retcode: 3, stdout: 'one\ntwo' });
    expect(project.read('events')).toContain('"kind":"reconnecting"');
    await expect.poll(() => remains(host)).toBe('');
  });

  test('cut during an upload: the file is wholly old, and then wholly new', async () => {
    const { relay, apply, project } = await behindRelay();
    const bytes = randomBytes(3_000_000);
    project.write('states/large', bytes);
    host.write('/srv/up/large', 'old');
    let atTheCut;
    relay.after('up', 1_500_000, () => {
      relay.cut();
      atTheCut = host.read('/srv/up/large').toString();
    });
    const { statuses } = await apply({ '/srv/up/large': { 'file.managed': { source: 'large' } } });
    expect([atTheCut, statuses]).toEqual(['old', { '/srv/up/large': 'changed' }]);
    expect(host.sh('ls -A /srv/up; cmp - /srv/up/large', { input: bytes })).toBe('large\n');
  });

  test('a host that stays away is given up, and the next run says how its command ended', async () => {
    const { relay, start, appears, go } = await behindRelay();
    const applying = start(
      { slow: run(`${paused('away')}; exit 7`), next: run('true') },
      '--reconnect-timeout',
      '1s',
    );
    await appears('/srv/away.count');
    await relay.stop();
    const { code, report, steps } = await applying.result();
    expect([code, report.status, report.error.code]).toEqual([1, 'unreachable', 'connection-lost']);
    expect(steps).toMatchObject({
      slow: { comment: expect.stringContaining('outcome unknown') },
      next: { status: 'skipped' },
    });
    go('away');
    const after = await stageOn(host).apply({}, '--lock-wait', '60s');
    expect(after.report.notices).toEqual([expect.stringMatching(/slow \(cmd.run\).*exit 7/)]);
  });

  test('a shell whose controller has gone silent ends itself, and frees the host', async () => {
    const { relay, start, appears, go } = await behindRelay({ keepalive_timeout: '2s' });
    const applying = start({ slow: run(paused('mute')) });
    await appears('/srv/mute.count');
    relay.goSilent();
    applying.kill('SIGKILL');
    go('mute');
    expect((await stageOn(host).apply({}, '--lock-wait', '60s')).code).toBe(0);
    await expect.poll(() => remains(host)).toBe('');
  });
});
