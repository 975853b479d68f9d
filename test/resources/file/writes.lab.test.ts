import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { KINDS, stageOn } from './stage.js';

const EVERY_BYTE = Buffer.from([45, ...Array(256).keys(), 0, 0, 49]);
const STREAMED = createHash('shake256', { outputLength: 700_001 }).digest();
const ODD_NAMES = [
  'a b',
  `it's "x"`,
  '$(touch pwned)`x`',
  'two\nlines',
  'back\\slash',
  '-rf',
  'été',
  '*',
  'end\n',
];
const managed = (args, comment?) => ['file.managed', args, comment];

describe.each([...KINDS, 'debian13', 'uutils'])('on %s', (kind) => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
    stage = stageOn(host);
    stage.project.write('states/bytes', EVERY_BYTE);
    stage.project.write('states/streamed', STREAMED);
    stage.project.write('states/inline', STREAMED.subarray(0, 96 * 1024));
  });

  test('content arrives exactly, and a file keeps its links, owner and mode', async () => {
    host.sh(`mkdir /srv/w && cd /srv/w
      for f in real hard short owned under mounted replaced; do echo 'the old content' >$f; done
      ln -s real link; ln -s later dangling; ln hard hard2; ln short short2; mount -o bind under mounted
      chown 1001:1001 owned; chmod 640 owned`);
    await stage.converge({
      '/srv/w/bytes': managed({ source: 'bytes' }),
      '/srv/w/inline': managed({ source: 'inline' }),
      '/srv/w/streamed': managed({ source: 'streamed' }),
      '/srv/w/replaced': managed({ source: 'streamed', backup: '.old' }),
      '/srv/w/empty': managed({}),
      '/srv/w/link': managed({ contents: 'through' }),
      '/srv/w/dangling': managed({ contents: 'made' }),
      '/srv/w/hard': managed({ source: 'streamed' }),
      '/srv/w/short': managed({ contents: 'x' }),
      '/srv/w/mounted': managed({ contents: ['in', 'place'] }),
      '/srv/w/owned': managed({ contents: 'new', contents_newline: false }),
      '/srv/w/setuid': managed({ contents: 'x', mode: 4755, user: 'plain' }),
      '/srv/w/crlf': managed({ contents: 'a\nb', newline: 'crlf' }),
      '/srv/w/a/b/deep': managed({ mode: 640, group: 'plain', makedirs: true }),
    });
    expect(host.read('/srv/w/bytes')).toEqual(EVERY_BYTE);
    expect(host.read('/srv/w/inline').equals(STREAMED.subarray(0, 96 * 1024))).toBe(true);
    for (const name of ['streamed', 'replaced', 'hard2'])
      expect(host.read(`/srv/w/${name}`).equals(STREAMED), name).toBe(true);
    expect(
      ['empty', 'real', 'later', 'short2', 'under', 'owned', 'crlf', 'replaced.old'].map((name) =>
        stage.text(`/srv/w/${name}`),
      ),
    ).toEqual(['', 'through\n', 'made\n', 'x\n', 'in\nplace\n', 'new', 'a\r\nb\r\n', 'the old content\n']);
    expect(host.sh('readlink /srv/w/link')).toBe('real\n');
    expect(['bytes', 'owned', 'setuid', 'a/b'].map((name) => stage.stat(`/srv/w/${name}`))).toEqual([
      '644 0:0',
      '640 1001:1001',
      '4755 1001:0',
      '750 0:1001',
    ]);
    expect(stage.tree('/srv/w').filter((name) => name.startsWith('.'))).toEqual([]);
  });

  test('an odd name is just a name', async () => {
    const each = (make) => Object.fromEntries(ODD_NAMES.flatMap((name) => make(`/srv/odd/${name}`, name)));
    await stage.converge(
      each((folder, name) => [
        [folder, ['file.directory', { mode: 750, makedirs: true }]],
        [`${folder}/${name}`, managed({ contents: name, user: 'plain' })],
        [`${folder}/l${name}`, ['file.symlink', { target: name }]],
      ]),
    );
    expect(host.sh('for l in /srv/odd/*/l*; do cat "$l"; done | wc -c').trim()).toBe(
      String(Buffer.byteLength(ODD_NAMES.join('\n'))),
    );
    await stage.converge(each((folder) => [[folder, ['file.absent']]]));
    expect(stage.tree('/srv/odd')).toEqual([]);
    expect(host.sh('find / -xdev -name pwned')).toBe('');
  });

  test('a full disk names the cause and leaves the old bytes', async () => {
    host.sh(`mkdir /srv/full && mount -t tmpfs -o size=64k tmpfs /srv/full && cd /srv/full
      for f in small big hard; do echo old >$f; done; ln hard hard2; : >bound
      touch /srv/bound; mount -o bind bound /srv/bound; cat /dev/zero >filler || :`);
    const full = /No space left/;
    await stage.refuse({
      '/srv/full/small': managed({ contents: 'new' }, full),
      '/srv/full/big': managed({ source: 'streamed' }, full),
      '/srv/full/hard': managed({ source: 'inline' }, full),
      '/srv/full/new': managed({ contents: 'new' }, full),
      '/srv/bound': managed({ source: 'streamed' }, full),
    });
    expect(host.sh('cd /srv/full; cat small big hard bound')).toBe('old\nold\nold\n');
    expect(stage.tree('/srv/full')).toEqual(['big', 'bound', 'filler', 'hard', 'hard2', 'small']);
  });

  test('what is in the way fails its step and stays', async () => {
    host.sh(`mkdir -p /srv/way/dir /srv/way/theirs && cd /srv/way; echo old >file; mkfifo pipe; ln -s loop loop
      ln -s ../file theirs/link; ln -s .. theirs/up; chown -h 1001 theirs/link theirs/up; ln -s / root`);
    await stage.refuse({
      '/srv/way/dir': managed({ contents: 'x' }, 'is a directory'),
      '/srv/way/pipe': managed({ contents: 'x' }, 'pipe'),
      '/srv/way/loop': managed({ contents: 'x' }, 'loop'),
      '/srv/way/no/file': managed({ contents: 'x' }, 'makedirs'),
      '/srv/way/file/below': managed({ makedirs: true }, 'not a directory'),
      '/srv/way/theirs/link': managed({ contents: 'x' }, "another user's link"),
      '/srv/way/theirs/up/file': ['file.absent', {}, "another user's link"],
      '/srv/way/nobody': managed({ user: 'nobody-at-all' }, 'no user'),
      '/srv/way/file': managed(
        { source: 'streamed', check_cmd: 'echo bad syntax; false' },
        /check_cmd[^]*bad syntax/,
      ),
      folder: ['file.directory', { name: '/srv/way/file' }, 'not a directory'],
      link: ['file.symlink', { name: '/srv/way/dir', target: 'x' }, 'not a symlink'],
    });
    expect(stage.text('/srv/way/file')).toBe('old\n');
  });

  test('a rejected file restarts nothing, and an accepted one was seen whole', async () => {
    const { statuses } = await stage.apply({
      '/srv/bad': managed({ contents: 'x', check_cmd: 'grep -q y' }),
      restart: ['cmd.run', { name: 'touch /srv/restarted', onchanges: ['/srv/bad'] }],
      '/srv/good': managed({ contents: 'y', check_cmd: 'grep -q y' }),
    });
    expect(statuses).toMatchObject({ '/srv/bad': 'failed', '/srv/good': 'changed' });
    expect(host.sh('ls /srv')).not.toMatch(/bad|restarted/);
  });

  test('links are switched, and what is in their way is moved or removed', async () => {
    host.sh(
      `mkdir -p /srv/l/one /srv/l/dir/sub /srv/l/kept; cd /srv/l; ln -s one current; ln -s kept gone; echo x >file; touch kept/f`,
    );
    await stage.converge({
      '/srv/l/current': ['file.symlink', { target: 'two', user: 'plain' }],
      '/srv/l/dir': ['file.symlink', { target: 'one', force: true }],
      '/srv/l/file': ['file.symlink', { target: 'one', backupname: 'file.old' }],
      '/srv/l/gone': ['file.absent'],
    });
    expect(stage.tree('/srv/l')).toEqual(['current', 'dir', 'file', 'file.old', 'kept', 'kept/f', 'one']);
    expect(host.sh('cd /srv/l; readlink current; stat -c %u current; cat file.old')).toBe('two\n1001\nx\n');
  });

  test('a login that is not root writes what it may', async () => {
    host.sh(
      `mkdir /srv/p; cd /srv/p; for f in shared closed secret; do echo old >$f; done; chmod 666 shared; chmod 600 secret`,
    );
    const plain = stageOn(host, host.settings('plain'));
    plain.project.write('states/streamed', STREAMED);
    await plain.converge({
      '/home/plain/a/own': managed({ source: 'streamed', makedirs: true, mode: 400 }),
      '/srv/p/shared': managed({ contents: 'new' }),
    });
    await plain.refuse({
      '/srv/p/closed': managed({ source: 'streamed' }, /permission/i),
      '/srv/p/secret': managed({ contents: 'new' }, 'Cannot read'),
      '/home/plain/given': managed({ user: 'root' }, /not permitted/),
      '/root/x': managed({}, /permission/i),
    });
    expect(host.sh('cd /srv/p; cat shared closed; stat -c %u shared')).toBe('new\nold\n0\n');
  });

  if (kind === 'busybox') return;

  test('through sudo, an ACL and other attributes are kept', async () => {
    host.sh(`echo old >/srv/acl; chmod 640 /srv/acl; setfacl -m u:plain:rw /srv/acl
      setfattr -n user.note -v kept /srv/acl
      mkdir /srv/inherit; echo old >/srv/inherit/bare; setfacl -d -m u:plain:rw /srv/inherit`);
    const access = () => host.sh('getfacl -p /srv/acl /srv/inherit/bare; getfattr -n user.note /srv/acl');
    const before = access();
    await stageOn(host, { ...host.settings('deploy'), sudo: true }).converge({
      '/srv/acl': managed({ contents: 'new' }),
      '/srv/inherit/bare': managed({ contents: 'new' }),
    });
    expect(before).toContain('user:plain:rw-');
    expect(access()).toBe(before);
  });
});
