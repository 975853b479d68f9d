// What differs on BSD and macOS, on the lab's stand-in. The platform's contract runs there too.
import { expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { file, run, stageOn } from '../../survival/stage.js';

const host = await startHost('bsd');
const { apply } = stageOn(host);

test('files get their owners and keep their ACLs, a link to a folder is switched, and runas works', async () => {
  host.sh(`cd /srv; echo old >acl; setfacl -m u:plain:r acl; mkdir one two; ln -s one current
    usermod -s /usr/sbin/nologin plain`);
  const { statuses, steps } = await apply({
    '/srv/lacking': file('x', { user: 'nobody-such' }),
    '/srv/owned': file('x', { user: 'plain', group: 'deploy' }),
    '/srv/acl': file('new'),
    '/srv/current': { 'file.symlink': { target: 'two' } },
    who: run('echo "$(id -un) $USER $HOME $PWD"', { runas: 'plain' }),
  });
  expect(Object.values(statuses)).toEqual(['failed', 'changed', 'changed', 'changed', 'changed']);
  expect(steps.who.changes.stdout).toBe('plain plain /home/plain /home/plain');
  expect(
    host.sh('cd /srv; /bin/stat -c %U:%G owned; getfacl -c acl | grep plain; readlink current; ls one'),
  ).toBe('plain:deploy\nuser:plain:r--\ntwo\n');
});

test('a timeout ends children and daemons, and spares the daemon of the command before', async () => {
  const { steps } = await apply({
    before: run('sleep 800 >/dev/null 2>&1 &', { timeout: '1m' }),
    command: run('(sleep 701 &); env -i sleep 702 & sleep 703', { timeout: '1s', runas: 'plain' }),
    guard: run('true', { onlyif: 'sleep 704 & sleep 705', timeout: '1s' }),
  });
  expect(steps.command.comment).toMatch(/^timed out after .* s, and was ended/);
  expect(steps.guard.comment).toBe('A guard timed out, and was ended.');
  expect(host.sh('ps -A -o command=').match(/^sleep \d{3}$/gm)).toEqual(['sleep 800']);
});

test('a revert timer puts a file back, or is confirmed', async () => {
  host.write('/srv/risky', 'old');
  const { steps, statuses } = await apply({
    '/srv/risky': file('new', { revert_unless_reachable: { within: '2s', port: 2222 } }),
    between: run('true'),
    '/srv/safe': file('new', { revert_unless_reachable: '20s' }),
  });
  expect(steps['/srv/risky'].comment).toMatch(/^The host reverted/);
  expect([host.read('/srv/risky').toString(), statuses['/srv/safe']]).toEqual(['old', 'changed']);
});

test('on macOS, sh is bash and accounts come from the directory service', async () => {
  host.write(
    '/usr/local/bin/dscacheutil',
    String.raw`#!/bin/sh
    case $* in
      '-q user -a name ann' | '-q user -a uid 501')
        printf 'name: ann\npassword: ********\nuid: 501\ngid: 20\ndir: /Users/ann\nshell: /bin/zsh\ngecos: Ann\n\n' ;;
      '-q group -a name crew' | '-q group -a gid 502') printf 'name: crew\npassword: *\ngid: 502\nusers: ann bo \n\n' ;;
    esac`,
  );
  host.sh('cd /usr/local/bin; chmod +x dscacheutil; sed -i s/FreeBSD/Darwin/ uname; rm getent /bin/getent');
  host.sh('ln -sf bash /bin/sh');
  const { code } = await apply({
    '/srv/mac': file('x', { user: 'ann', group: 'crew' }),
    command: run('true', { timeout: '1m', onlyif: 'true' }),
  });
  expect([code, host.sh('/bin/stat -c %u:%g /srv/mac')]).toEqual([0, '501:502\n']);
});
