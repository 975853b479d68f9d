import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

export const upgrading: Part = {
  packages: [
    ...versions('rising', '!1-1 2-1'),
    ...versions('fresh', '1-1 2-1'),
    ...versions('unasked', '1-1'),
  ],
  tests(stage) {
    const latest = (more = '') => `newest: { pkg.latest: { pkgs: [rising, fresh] ${more} } }\n`;

    test('pkg.latest upgrades and installs, and then trusts fresh lists', async () => {
      const states = `${latest()}unasked: { pkg.latest: { only_upgrade: true } }`;
      const { steps } = await stage().apply(states);
      expect(steps.newest.changes).toEqual({
        rising: { old: '1-1', new: '2-1' },
        fresh: { old: null, new: '2-1' },
      });
      expect(steps.unasked.status).toBe('ok');
      expect(await stage().apply(states)).toMatchObject({ notOk: [], refreshes: 0 });
    });

    test('it asks the repositories again when told to, or once its lists are old', async () => {
      const { host, manager, apply } = stage();
      expect(await apply(latest(', refresh: true'))).toMatchObject({ notOk: [], refreshes: 1 });
      manager.publish(host, versions('rising', '3-1'));
      host.sh(
        'for stamp in $(find /var -name tssh-refreshed); do echo "0 $(($(date +%s) - 3601))" >$stamp; done',
      );
      expect((await apply(latest())).steps.newest.changes).toEqual({ rising: { old: '2-1', new: '3-1' } });
    });

    test('pkg.uptodate upgrades all but what is held', async () => {
      const states = 'everything: pkg.uptodate';
      const { steps, notOk } = await stage().apply(states);
      expect(steps.everything.status, notOk[0]).toBe('changed');
      expect(steps.everything.changes.release).toEqual({ old: '1.4-6', new: '1.4-7' });
      expect(stage().installed()).toMatchObject({ enough: '2.0-1', anchor: '2-1' });
      expect(await stage().apply(states)).toMatchObject({ notOk: [], refreshes: 0 });
    });
  },
};
