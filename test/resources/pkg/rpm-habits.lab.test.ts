import { expect, test } from 'vitest';
import { addRpms } from '../../lab/index.js';
import { stageFor, versions } from './contract/stage.js';

const PACKAGES = [
  ...versions('postgresql', '9.4.1-1.ru7 9.4.10-1'),
  ...versions('java-1.8.0-openjdk', '1.8.0-1'),
  ...versions('agent', '3002.2-1 !3003-1'),
  ...versions('candidate', '!1.0~rc1-1 1.0-1'),
  ...versions('perl-json', '1-1', { provides: 'perl(JSON::XS)' }),
  ...versions('kernel', '!5-1 6-1'),
];

const STATES = `
postgresql-9.4.1-1.ru7: pkg.installed
others: { pkg.installed: { pkgs: [java-1.8.0-openjdk.noarch, agent-3002.2, candidate: '>=1.0', 'perl(JSON::XS)'] } }
`;

// yum 3 itself can't be had, but dnf takes the commands that tssh gives it.
test.each([
  ['dnf', 'dnf', ':'],
  ['zypper', 'zypper', ':'],
  ['yum', 'dnf', 'ln -s dnf /usr/bin/yum; sed -i s/9.3/7/ /etc/os-release'],
])('%s takes a version in the name, and packages in several versions', async (program, manager, setUp) => {
  const { host, apply, installed } = await stageFor(manager, PACKAGES);
  host.sh(`${setUp}; rpm -i /srv/rpm/noarch/kernel-6-1.noarch.rpm`);
  const states = `${STATES}
older: { pkg.installed: { name: kernel, version: 5 } }
newer: { pkg.removed: { name: kernel, version: 6 } }
`;
  const { steps, code, notOk, started } = await apply(states);
  expect(code, notOk.join('\n')).toBe(0);
  expect(new Set(started.map((line) => line.split(' ')[0]))).toEqual(new Set(['rpm', program]));
  expect(installed()).toMatchObject({
    postgresql: '9.4.1-1.ru7',
    agent: '3002.2-1',
    candidate: '1.0-1',
    'perl-json': '1-1',
  });
  expect(steps.older.status).toBe('ok');
  expect(steps.newer.changes).toEqual({ kernel: { old: '5-1, 6-1', new: '5-1' } });
  expect((await apply(states)).notOk).toEqual([]);
});

test("dnf 5's overrides are corrected, and a repository to leave out may be absent", async () => {
  const { host, apply } = await stageFor('dnf', versions('tool', '1-1'));
  // dnf 4 stands in, and this makes it refuse an absent repository as dnf 5 does.
  host.write(
    '/usr/local/sbin/dnf',
    '#!/bin/sh\ncase $* in *--disablerepo=*absent*) exit 2 ;; esac\nexec /usr/bin/dnf "$@"\n',
  );
  host.sh('cd /usr/local/sbin; chmod +x dnf; ln -s dnf dnf5');
  const OVERRIDE = '/etc/dnf/repos.override.d/99-config_manager.repo';
  host.write(OVERRIDE, '[lab]\nenabled=0\n');
  host.write('/usr/share/dnf5/repos.override.d/10-all.repo', '[*]\nenabled=0\ncost=5\n');
  const { steps, statuses } = await apply(`
lab: { pkgrepo.managed: { refresh: false } }
costly: { pkgrepo.managed: { name: lab, cost: 9 } }
tool: { pkg.installed: { disablerepo: absent } }
`);
  expect(statuses).toEqual({ lab: 'changed', costly: 'failed', tool: 'changed' });
  expect(host.read(OVERRIDE).toString()).toBe('[lab]\nenabled=1\n');
  expect(steps.costly.comment).toContain(
    '[*] in /usr/share/dnf5/repos.override.d/10-all.repo overrides "cost"',
  );
});

test('dnf takes a package from a repository that is switched off, if the step names it', async () => {
  const { host, apply, installed } = await stageFor('dnf', versions('tool', '2-1'));
  addRpms(host, [...versions('tool', '1-1'), ...versions('rare', '1-1')], '/srv/extra');
  const { notOk } = await apply(`
extra: { pkgrepo.managed: { baseurl: 'file:///srv/extra', enabled: 0, gpgcheck: 0 } }
tool: { pkg.installed: { fromrepo: extra } }
rare: { pkg.installed: { enablerepo: extra } }
`);
  expect(installed(), notOk.join('\n')).toMatchObject({ tool: '1-1', rare: '1-1' });
});
