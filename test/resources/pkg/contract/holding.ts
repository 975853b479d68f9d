import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

export const holding: Part = {
  packages: [
    ...versions('anchor', '1-1 2-1'),
    ...versions('anchor', '3-1', { depends: 'missing' }),
    ...versions('buoy', '!1-1'),
    ...versions('buoy-tools', '!1-1'),
  ],
  tests(stage) {
    const held = () => ['anchor', 'buoy', 'buoy-tools'].filter(stage().isHeld);

    test('packages are held, once', async () => {
      const states = `
anchor: { pkg.installed: { version: 1, hold: true, refresh: false } }
both: { pkg.held: { pkgs: [buoy, buoy-tools] } }
`;
      const { steps } = await stage().apply(states);
      expect(steps.anchor).toMatchObject({
        status: 'changed',
        changes: { anchor: { old: null, new: '1-1' }, 'anchor hold': { old: false, new: true } },
      });
      expect(held()).toEqual(['anchor', 'buoy', 'buoy-tools']);
      expect((await stage().apply(states)).notOk).toEqual([]);
    });

    test('a held package moves only with update_holds, and is then held again', async () => {
      const { steps } = await stage().apply(`
pinned: { pkg.installed: { name: anchor, version: 2 } }
newest: { pkg.latest: { name: anchor, refresh: false } }
gone: { pkg.removed: { name: anchor } }
allowed: { pkg.installed: { name: anchor, version: 2, update_holds: true, refresh: false } }
impossible: { pkg.installed: { name: anchor, version: 3, update_holds: true, refresh: false } }
buoy: pkg.unheld
`);
      for (const id of ['pinned', 'newest', 'gone'])
        expect(steps[id]).toMatchObject({
          status: 'failed',
          comment: expect.stringContaining('anchor is held'),
        });
      expect(steps.allowed).toMatchObject({
        status: 'changed',
        changes: { anchor: { old: '1-1', new: '2-1' } },
      });
      expect(steps.impossible).toMatchObject({
        status: 'failed',
        comment: expect.stringContaining('missing'),
      });
      expect(held()).toEqual(['anchor', 'buoy-tools']);
    });

    test('replace releases every other hold', async () => {
      const { steps } = await stage().apply('anchor: { pkg.held: { replace: true } }');
      expect(steps.anchor.changes).toEqual({ 'buoy-tools hold': { old: true, new: false } });
      expect(held()).toEqual(['anchor']);
    });
  },
};
