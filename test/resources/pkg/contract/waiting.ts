import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

const [slow] = versions('slow', '1-1', {
  postinst: 'touch /run/busy; while [ -e /run/busy ]; do sleep 0.1; done',
});

export const waiting: Part = {
  packages: [slow, ...versions('patient', '1-1')],
  tests(stage) {
    test("another process's lock is waited for, visibly and for a bounded time", async () => {
      const { host, manager, apply } = stage();
      host.sh(`${manager.put} ${manager.fileOf(slow)} >/dev/null 2>&1 &`);
      await expect.poll(() => host.trySh('test -e /run/busy').code).toBe(0);

      const { steps } = await apply('patient: { pkg.installed: { lock_timeout: 1s } }');
      expect(steps.patient.status).toBe('failed');
      expect(steps.patient.comment).toMatch(/Gave up after 1 s of waiting for \/\S+(lock|lck)/);

      const run = apply('patient: pkg.installed');
      await expect.poll(() => host.trySh('grep -rqs "^Waiting up to 300 s" /var/lib/tssh').code).toBe(0);
      host.sh('rm /run/busy');
      expect((await run).steps.patient).toMatchObject({
        status: 'changed',
        comment: 'installed patient 1-1',
      });
    });
  },
};
