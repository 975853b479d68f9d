import { expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from './stage.js';

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';

test("a clean spares the files of other modules' steps", async () => {
  const host = await startHost('systemd');
  host.sh(`mkdir -p /etc/apt/sources.list.d /home/plain/.ssh
    printf '[Service]\\nExecStart=/bin/true\\n[Install]\\nWantedBy=lab.target\\n' | tee /lib/systemd/system/on.service >/lib/systemd/system/off.service
    mkdir -p /etc/systemd/system/lab.target.wants; ln -s /dev/null /etc/systemd/system/lab.target.wants/stray
    touch /etc/apt/sources.list.d/stray.list /home/plain/.ssh/stray`);
  const stage = stageOn(host);
  await stage.converge({
    'deb file:/srv/other stable main': ['pkgrepo.managed', { refresh: false }],
    [KEY]: ['ssh_auth.present', { user: 'plain', config: '.ssh/more_keys' }],
    git: ['ssh_known_hosts.present', { user: 'plain', enc: 'ssh-ed25519', key: KEY.split(' ')[1] }],
    on: ['service.enabled'],
    off: ['service.masked'],
    '/etc/systemd/system': ['file.directory', { clean: true }],
    '/etc/apt/sources.list.d': ['file.directory', { clean: true }],
    '/home/plain/.ssh': ['file.directory', { clean: true }],
  });
  expect(stage.tree('/etc/apt/sources.list.d')).toEqual(['srv-other.list']);
  expect(stage.tree('/etc/systemd/system')).toEqual([
    'lab.target.wants',
    'lab.target.wants/on.service',
    'off.service',
  ]);
  expect(stage.tree('/home/plain/.ssh')).toEqual(['known_hosts', 'more_keys']);
});
