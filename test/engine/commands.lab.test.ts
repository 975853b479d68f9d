import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { sceneOn } from './scene.js';

describe.each(['debian', 'busybox'])('commands on %s', (kind) => {
  let host, apply;
  beforeAll(async () => {
    host = await startHost(kind);
    ({ apply } = sceneOn(host));
  });
  const running = (pidFile: string) =>
    host.trySh(`grep -q '^State:.[^Z]' /proc/$(cat ${pidFile})/status`).code === 0;

  test('text, variables and arguments arrive as written, and exit codes are true', async () => {
    const odd = `it's "$(x)" \\n %s é\n-`;
    const { steps, statuses } = await apply(
      JSON.stringify({
        argv: { 'cmd.run': { argv: ['printf', '%s', odd] } },
        env: { 'cmd.run': { name: 'printf %s "$ODD"', env: { ODD: odd } } },
        stdin: { 'cmd.run': { name: 'cat', stdin: odd } },
        context: { 'cmd.run': { name: 'id -un; pwd; umask', runas: 'plain', cwd: '/tmp', umask: '027' } },
        plain: { 'cmd.run': { name: 'umask; echo "${LC_ALL-unset}"; cat # a comment' } },
        accepted: { 'cmd.run': { name: 'exit 3', success_retcodes: [3] } },
        hidden: { 'cmd.run': { name: 'echo $((6 * 7)); false', hide_output: true } },
        syntax: { 'cmd.run': { name: 'if then (' } },
        suicide: { 'cmd.run': { name: 'kill -9 0' } },
        signals: { 'cmd.run': { name: 'kill -INT $$; echo ignored' } },
        flood: { 'cmd.run': { name: 'yes | head -c 5000000; echo end' } },
      }),
    );
    for (const id of ['argv', 'env', 'stdin']) expect(steps[id].changes.stdout).toBe(odd);
    expect(steps.context.changes.stdout).toBe('plain\n/tmp\n0027');
    expect(steps.plain.changes.stdout).toBe('0022\nunset');
    expect(statuses).toMatchObject({ accepted: 'changed', syntax: 'failed', flood: 'changed' });
    expect(steps.hidden).toMatchObject({ comment: 'exit 1', changes: { stdout: '' } });
    expect([steps.suicide.changes.retcode, steps.signals.changes.retcode]).toEqual([137, 130]);
    expect(steps.flood.changes.stdout).toMatch(/^\[cut: .*\]\n[y\n]{65000,66000}end$/);
    expect(host.sh('ls -A /var/lib/tssh/jobs; stat -c %a /var/lib/tssh')).toBe('700\n');
  });

  test('a background child is not waited for, and a timeout ends the whole process group', async () => {
    const { statuses, steps } = await apply(`
child: { cmd.run: { name: 'sleep 600 & echo $! > /tmp/child', timeout: 300 } }
late: { cmd.run: { name: 'trap "" TERM; sleep 600 & echo $! > /tmp/late; wait', timeout: 2 } }
late-guard: { cmd.run: { name: 'true', unless: 'sleep 600', timeout: 1 } }
`);
    expect(statuses).toEqual({ child: 'changed', late: 'failed', 'late-guard': 'failed' });
    expect(steps.late.comment).toContain('timed out');
    expect([running('/tmp/child'), running('/tmp/late')]).toEqual([true, false]);
    await expect.poll(() => host.sh('cat /proc/[0-9]*/cmdline 2>/dev/null || :')).not.toContain('$1.late');
  });
});
