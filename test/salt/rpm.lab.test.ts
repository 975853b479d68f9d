import { expect, test } from 'vitest';
import { readRun } from '../engine/scene.js';
import { addRpms, startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

const INIT_SCRIPT = `#!/bin/sh
case $1 in start) touch /run/postgresql ;; stop) rm -f /run/postgresql ;; status) [ -e /run/postgresql ] || exit 3 ;; esac
`;

test('a package named with its version installs, and the service that requires it starts', async () => {
  const host = await startHost('dnf');
  host.write('/srv/init-script', INIT_SCRIPT);
  host.sh('touch /etc/inittab; mkdir -p /etc/init.d');
  const postinst = 'install -m 755 /srv/init-script /etc/init.d/postgresql';
  addRpms(
    host,
    ['9.4.1-1.ru7', '9.4.10-1'].map((version) => ({ name: 'postgresql', version, postinst })),
  );
  const project = makeProject({
    'states/db.sls': `
postgresql:
  pkg.installed:
    - name: postgresql-9.4.1-1.ru7
  service.running:
    - require:
      - pkg: postgresql-9.4.1-1.ru7
`,
  });
  project.writeInventory({ web1: host });
  const apply = async () =>
    readRun(await project.tssh(['apply', 'web1', '--json', '--state', 'db'])).report.steps;

  expect(await apply()).toMatchObject([{ status: 'changed' }, { status: 'changed' }]);
  expect(host.sh('rpm -q postgresql; ls /run/postgresql')).toBe(
    'postgresql-9.4.1-1.ru7.noarch\n/run/postgresql\n',
  );
  expect(await apply()).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
});
