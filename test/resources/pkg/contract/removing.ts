import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

export const removing: Part = {
  packages: [
    ...versions('weed', '!1-1'),
    ...versions('flower', '!2-1'),
    ...versions('root', '!1-1', { conffiles: { '/etc/root.conf': 'deep' } }),
    ...versions('soil', '!1-1'),
    ...versions('worm', '!1-1', { depends: 'soil' }),
  ],
  tests(stage, manager) {
    test('packages go, but not in another version than the one named', async () => {
      const states = `
weeding: { pkg.removed: { pkgs: [weed, never-there, flower: <2] } }
root: pkg.purged
`;
      const { steps } = await stage().apply(states);
      expect(steps.weeding.changes).toEqual({ weed: { old: '1-1', new: null } });
      expect(steps.root).toMatchObject({ status: 'changed', changes: { root: { old: '1-1', new: null } } });
      expect(['weed', 'flower', 'root'].filter((name) => name in stage().installed())).toEqual(['flower']);
      expect(stage().host.trySh('test -e /etc/root.conf').code).toBe(1);
      const again = await stage().apply(states);
      expect([again.notOk, again.started.length]).toEqual([[], 1]);
    });

    test('what depends on a package goes with it and is listed, or the manager refuses in its own words', async () => {
      const { steps } = await stage().apply('soil: pkg.removed');
      const gone = { old: '1-1', new: null };
      expect(steps.soil).toMatchObject(
        manager === 'pacman'
          ? { status: 'failed', comment: expect.stringContaining('required by worm') }
          : { status: 'changed', changes: { soil: gone, worm: gone } },
      );
    });
  },
};
