import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

// The name, its versions, the desired version, and the version afterwards.
const REQUESTS = [
  ['upstream', '!9.4.1-1.ru7 9.4.10-1', '9.4.1', '9.4.1-1.ru7'],
  ['prefix', '9.4.1-1.ru7 !9.4.10-1', '9.4.1', '9.4.1-1.ru7'],
  ['epoch', '2:1.4-1 2:1.5-1', '1.4-1', '2:1.4-1'],
  ['glob', '2:1.4-1 2:1.5-1', '1.4*', '2:1.4-1'],
  ['written', '1:1.4-2 !2:1.4-1', '1:1.4', '1:1.4-2'],
  ['release', '!1.4-5 1.4-6 1.4-7', '1.4-6', '1.4-6'],
  ['enough', '!1.10-1 2.0-1', '>=1.4', '1.10-1'],
  ['range', '1.0-1 1.9-1 2.0-1', '>=1.0, <2', '1.9-1'],
  ['typed', '!1.1-1 1.10-1', '1.10', '1.10-1'],
];

const STATES = `
versions:
  pkg.installed:
    - pkgs:
${REQUESTS.map(([name, , desired]) => `        - ${name}: ${desired.startsWith('>') ? `'${desired}'` : desired}`).join('\n')}
        - attached=1.0
app: pkg.installed
mailer: pkg.installed
editor: pkg.installed
kept: { pkg.installed: { version: 2, install_recommends: false } }
`;

export const installing: Part = {
  packages: [
    ...REQUESTS.flatMap(([name, list]) => versions(name, list)),
    ...versions('attached', '1.0-1 2.0-1'),
    ...versions('app', '1-1', { depends: 'library' }),
    ...versions('library', '3-1'),
    ...versions('postman', '!1-1', { provides: 'mailer' }),
    ...versions('nib', '1-1', { provides: 'editor' }),
    ...versions('kept', '!1-1', { conffiles: { '/etc/kept.conf': 'one' } }),
    ...versions('kept', '2-1', { conffiles: { '/etc/kept.conf': 'two' }, recommends: 'extra' }),
    ...versions('extra', '1-1'),
    ...versions('phantom', '1-1'),
  ],
  tests(stage) {
    test('a dry run on a host with no lists fails nothing, and refreshes nothing', async () => {
      const before = stage().installed();
      const { code, statuses, refreshes } = await stage().apply(STATES, '--dry-run');
      expect({ code, refreshes }).toEqual({ code: 0, refreshes: 0 });
      expect(statuses).toMatchObject({ versions: 'changed', app: 'changed', mailer: 'ok' });
      expect(stage().installed()).toEqual(before);
    });

    test("versions follow the manager's rules, and the lists are refreshed once", async () => {
      stage().host.write('/etc/kept.conf', 'mine');
      const { steps, code, notOk, refreshes } = await stage().apply(STATES);
      expect(code, notOk.join('\n')).toBe(0);
      expect(refreshes).toBe(1);
      const installed = stage().installed();
      expect(installed).toMatchObject(Object.fromEntries(REQUESTS.map(([name, , , after]) => [name, after])));
      expect(installed).toMatchObject({ attached: '1.0-1', nib: '1-1', kept: '2-1' });
      expect(installed.extra).toBeUndefined();
      expect(steps.versions.changes.prefix).toEqual({ old: '9.4.10-1', new: '9.4.1-1.ru7' });
      expect(Object.keys(steps.versions.changes)).not.toContain('upstream');
      expect(steps.app.changes).toEqual({
        app: { old: null, new: '1-1' },
        library: { old: null, new: '3-1' },
      });
      expect(steps.mailer).toMatchObject({ status: 'ok', comment: 'mailer is provided by postman' });
      expect(stage().host.read('/etc/kept.conf').toString()).toBe('mine');
    });

    test('a host that is right gets one query, and no package manager', async () => {
      const { notOk, started } = await stage().apply(STATES);
      expect(notOk).toEqual([]);
      expect(started.map((line) => line.split(' ')[0])).toEqual([stage().manager.database]);
    });

    test('reinstall acts on a package that is right', async () => {
      const { steps } = await stage().apply('app: { pkg.installed: { reinstall: true } }');
      expect(steps.app).toMatchObject({ status: 'changed', comment: 'reinstalled app' });
    });

    test('what cannot be had fails, and says what can', async () => {
      const { steps } = await stage().apply(`
attached: { pkg.installed: { version: 3 } }
nowhere: pkg.installed
phantom: pkg.installed
`);
      expect(Object.values(steps).map(({ status, comment }) => [status, comment])).toEqual([
        ['failed', 'No version of attached fits 3. On offer: 2.0-1, 1.0-1.'],
        ['failed', expect.stringContaining('No repository of the host has a package "nowhere"')],
        ['failed', 'Wanted phantom, but phantom is not installed.'],
      ]);
    });
  },
};
