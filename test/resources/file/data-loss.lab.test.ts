import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { KINDS, otherThan, stageOn } from './stage.js';

describe.each(KINDS)('on %s', (kind) => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh(
      'mkdir -p /srv/data /srv/small; echo precious >/srv/data/f; mount -t tmpfs -o size=256k tmpfs /srv/small',
    );
    stage = stageOn(host);
  });

  test('no function removes across a bind mount, and a plan says so', async () => {
    const odd = 'up loads\\x\ty\nz';
    host.sh(`cd /srv; for each in absent link tree/f moved home; do
        mkdir -p "$each/${odd}"; touch $each/other; mount --bind data "$each/${odd}"
      done
      mkdir single from; touch single/f single/other from/f; mount --bind data/f single/f
      echo 'leaver:x:1500:1500::/srv/home:/bin/sh' >>/etc/passwd; chown 1500 home`);
    const named = (path: string) => `/srv/${path} is a mount point`;
    const states = {
      '/srv/absent': ['file.absent', {}, named(`absent/${odd}`)],
      '/srv/single': ['file.absent', {}, named('single/f')],
      '/srv/single/f': ['file.absent', {}, named('single/f')],
      '/srv/link': ['file.symlink', { target: 'x', force: true }, named(`link/${odd}`)],
      '/srv/tree': ['file.copy', { source: '/srv/from', force: true }, named(`tree/f/${odd}`)],
      '/srv/small/moved': ['file.rename', { source: '/srv/moved' }, named(`moved/${odd}`)],
      leaver: ['user.absent', { purge: true }, named(`home/${odd}`)],
    };
    expect(otherThan('failed', await stage.apply(states, '--dry-run'))).toEqual({});
    await stage.refuse(states);
    expect(host.sh('cd /srv; cat data/f; ls */other tree/f/other | wc -l').split(/\s+/)).toEqual([
      'precious',
      '6',
      '',
    ]);
  });

  test('clean and recurse stop at bind mounts and mounted files', async () => {
    host.sh(`mkdir -p /srv/app/in/uploads; cd /srv/app; touch in/stray single
      mount --bind /srv/data in/uploads; mount --bind /srv/data/f single`);
    await stage.converge({
      '/srv/app': ['file.directory', { clean: true, user: 'plain', recurse: ['user'] }],
    });
    expect(stage.tree('/srv/app')).toEqual(['in', 'in/uploads', 'in/uploads/f', 'single']);
    expect(host.sh('cd /srv; stat -c %u app/in data data/f')).toBe('1001\n0\n0\n');
  });

  test('on a disk that fills, nothing has its final name until it is whole', async () => {
    host.sh(`mkdir -p /srv/big/app /srv/big2; cd /srv; echo a >big/app/a; head -c 400000 /dev/zero >big/app/z
      cp big/app/* big2; cp big/app/z big.file; tar cf big.tar -C big app; echo old >small/file
      mkdir small/in`);
    const archive = { source: '/srv/big.tar' };
    const states = {
      '/srv/small/copy': ['file.copy', { source: '/srv/big' }, /space/],
      '/srv/small': ['archive.extracted', { ...archive, if_missing: '/srv/small/app' }, /space/],
      '/srv/small/in': [
        'archive.extracted',
        { ...archive, options: '--strip-components=1', if_missing: '/srv/small/in/a' },
        /space/,
      ],
      '/srv/small/folder': ['file.rename', { source: '/srv/big2' }, /space/],
      '/srv/small/file': ['file.rename', { source: '/srv/big.file', force: true }, /space/],
    };
    await stage.refuse(states);
    expect([stage.tree('/srv/small'), stage.text('/srv/small/file')]).toEqual([['file', 'in'], 'old\n']);

    host.sh('mount -o remount,size=8m /srv/small');
    await stage.converge(states);
    const sizes = host.sh('cd /srv/small; stat -c %s copy/app/z app/z in/z folder/z file; ls -d /srv/big*');
    expect(sizes).toBe(`${'400000\n'.repeat(5)}/srv/big\n/srv/big.tar\n`);
  });

  test('a rename replaces a file with a folder or a hard link, and never with itself', async () => {
    host.sh(`mkdir -p /srv/r/folder /srv/view; cd /srv/r; echo 1 >folder/f; echo 2 >file; echo 3 >one; ln one two
      echo 4 >self; mount --bind /srv/r /srv/view`);
    await stage.converge({
      '/srv/r/file': ['file.rename', { source: '/srv/r/folder', force: true }],
      '/srv/r/two': ['file.rename', { source: '/srv/r/one', force: true }],
    });
    await stage.refuse({
      '/srv/view/self': ['file.rename', { source: '/srv/r/self', force: true }, 'is the source'],
    });
    expect(host.sh('cd /srv/r; cat file/f two self; ls')).toBe('1\n3\n4\nfile\nself\ntwo\n');
  });
});

describe('on one host', () => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost('debian');
    stage = stageOn(host);
  });

  test('clean spares what a link that the same run makes leads to', async () => {
    host.sh(
      'mkdir -p /srv/first /srv/second; cd /srv; touch first/stray second/stray; echo mine >second/conf',
    );
    const states = {
      '/srv/first': ['file.directory', { clean: true }],
      '/srv/current': ['file.symlink', { target: 'second' }],
      '/srv/second': ['file.directory', { clean: true }],
      '/srv/current/conf': ['file.managed', { contents: 'default', replace: false }],
    };
    const [planned, applied] = [await stage.apply(states, '--dry-run'), await stage.apply(states)];
    for (const { steps } of [planned, applied])
      expect(Object.keys(steps['/srv/second'].changes)).toEqual(['/srv/second/stray']);
    expect(stage.text('/srv/second/conf')).toBe('mine\n');
  });

  test('a file that changes between the check and the write is read again', async () => {
    host.sh('echo old >/srv/raced');
    const writer = 'test -e /srv/once || { touch /srv/once; echo theirs >/srv/raced; }; true';
    const managed = { contents: 'ours', check_cmd: writer, backup: '.bak' };
    await stage.converge({ '/srv/raced': ['file.managed', managed] });
    expect([stage.text('/srv/raced'), stage.text('/srv/raced.bak')]).toEqual(['ours\n', 'theirs\n']);
  });

  test('new paths are labelled under their final names, and only where SELinux is on', async () => {
    // The lab has no SELinux. These stand-ins show which paths restorecon is given, and nothing more.
    host.write('/usr/sbin/restorecon', '#!/bin/sh\necho "$PWD $*" >>/labelled\n');
    host.sh('chmod +x /usr/sbin/restorecon; touch /labelled; mkdir -p /from/sub; touch /from/sub/f');
    const states = (folder: string) => ({
      [folder]: ['file.directory'],
      [`${folder}/alone`]: ['file.managed'],
      [`${folder}/link`]: ['file.symlink', { target: 'a' }],
      [`${folder}/copy`]: ['file.copy', { source: '/from' }],
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${folder}/${name}`, ['file.managed']])),
    });
    expect(otherThan('changed', await stage.apply(states('/srv/off')))).toEqual({});
    host.sh('mount -t tmpfs tmpfs /sys/fs; mkdir /sys/fs/selinux; echo 1 >/sys/fs/selinux/enforce');
    expect(otherThan('changed', await stage.apply(states('/srv/on')))).toEqual({});
    host.sh('umount /sys/fs');
    expect(stage.text('/labelled')).toBe(
      '/srv ./on\n/srv/on ./alone\n/srv/on ./link\n/srv/on -R ./copy\n/srv/on ./a ./b ./c\n',
    );
  });
});
