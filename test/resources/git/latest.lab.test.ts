import { createServer } from 'node:http';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { listenInLab } from '../http/listen.js';
import { failure, settle } from '../settle.js';

let host, apply;
const git = (folder: string, line: string) => host.sh(`cd '${folder}' && git ${line} 2>&1`).trim();
function commit(folder: string, text: string, flags = '') {
  host.write(`${folder}/file`, text);
  git(folder, `add file && git commit -q ${flags} -m '${text}'`);
  return git(folder, 'rev-parse HEAD');
}
const step = (target: string, more = '', url = '/origin') =>
  `${target}: { git.latest: { name: '${url}', target: '/srv/${target}', ${more} } }\n`;
const contents = (...targets: string[]) => targets.map((target) => host.sh(`cat '/srv/${target}/file'`));

beforeAll(async () => {
  host = await startHost('sysvinit');
  ({ apply } = sceneOn(host));
  host.write(
    '/etc/gitconfig',
    '[user]\nname=lab\nemail=lab@localhost\n[safe]\ndirectory=*\n[protocol "file"]\nallow=always\n',
  );
  host.sh('git init -q -b trunk /origin && git init -q /library');
  commit('/library', 'shared');
});

test('branches, tags and commits are checked out, and followed', async () => {
  const first = commit('/origin', 'one');
  git('/origin', 'tag -a -m release v1');
  const second = commit('/origin', 'two');
  const states = (pinned: string) =>
    step('my app/live', 'user: plain') +
    step('tag', 'rev: v1, branch: release') +
    step('short', `rev: '${pinned.slice(0, 9)}'`) +
    step('pinned', `rev: '${pinned}', depth: 1`, 'file:///origin') +
    step('shallow', 'rev: trunk, depth: 1', 'file:///origin');
  const all = ['my app/live', 'tag', 'short', 'pinned', 'shallow'];
  await settle(apply, states(second));
  expect(contents(...all)).toEqual(['two', 'one', 'two', 'two', 'two']);
  expect(host.sh('cd /srv/my*; stat -c %U . live live/file')).toBe('root\nplain\nplain\n');
  expect([git('/srv/my app/live', 'status -sb'), git('/srv/tag', 'status -sb')]).toEqual([
    '## trunk...origin/trunk',
    '## release',
  ]);

  const third = commit('/origin', 'three');
  const { steps } = await settle(apply, states(first));
  expect(contents(...all)).toEqual(['three', 'one', 'one', 'one', 'three']);
  expect(steps['my app/live'].changes).toEqual({ revision: { old: second, new: third } });
  expect(git('/srv/shallow', 'rev-list --count HEAD')).toBe('1');
});

test('no local work is lost, until it is allowed', async () => {
  const targets = ['edited', 'ahead', 'rewritten'];
  expect((await apply(targets.map((target) => step(target)).join(''))).code).toBe(0);
  host.write('/srv/edited/file', 'my edit');
  host.write('/srv/foreign/file', 'not in git');
  commit('/srv/ahead', 'my commit');
  commit('/origin', 'four');
  expect((await apply(step('rewritten'))).code).toBe(0);
  commit('/origin', 'five', '--amend');

  const { steps } = await apply([...targets, 'foreign'].map((target) => step(target)).join(''));
  expect(steps).toMatchObject({
    edited: failure('has local edits'),
    ahead: failure('commits that the remote lacks'),
    rewritten: failure('force_fetch'),
    foreign: failure('force_clone'),
  });
  expect(contents(...targets, 'foreign')).toEqual(['my edit', 'my commit', 'four', 'not in git']);

  await settle(
    apply,
    step('edited', 'force_reset: true') +
      step('ahead', 'force_reset: remote-changes') +
      step('rewritten', 'force_fetch: true') +
      step('foreign', 'force_clone: true'),
  );
  expect(contents(...targets, 'foreign')).toEqual(Array(4).fill('five'));
});

test('an ignored file, a commit that only a tag holds, and a mount are not lost', async () => {
  host.sh('git init -q -b trunk /other; echo local.conf >/other/.gitignore; git -C /other add .');
  commit('/other', 'one');
  git('/other', 'tag nightly');
  const states = (more = '') =>
    ['ignored', 'tagged', 'follows'].map((each) => step(each, more, '/other')).join('');
  expect((await apply(states())).code).toBe(0);
  host.write('/srv/ignored/local.conf', 'mine');
  const own = commit('/srv/tagged', 'my commit');
  git('/srv/tagged', 'tag v2');
  host.write('/other/local.conf', 'theirs');
  git('/other', 'add -f local.conf');
  const next = commit('/other', 'two');
  git('/other', 'tag v2 && git tag -f nightly');
  host.sh('mkdir -p /srv/kept /srv/mounted/in; touch /srv/kept/f; mount --bind /srv/kept /srv/mounted/in');

  expect((await apply(states() + step('mounted', 'force_clone: true'))).steps).toMatchObject({
    ignored: failure('local.conf'),
    tagged: failure(new RegExp(`tag v2 .* ${own}`)),
    follows: { status: 'changed' },
    mounted: failure('/srv/mounted/in is a mount point'),
  });
  expect(host.sh('cat /srv/ignored/local.conf; ls /srv/kept')).toBe('minef\n');
  expect([git('/srv/tagged', 'rev-parse v2'), git('/srv/follows', 'rev-parse nightly')]).toEqual([own, next]);
  expect((await apply(states('force_reset: true'))).code).toBe(0);
  expect([host.sh('cat /srv/ignored/local.conf'), git('/srv/tagged', 'rev-parse v2')]).toEqual([
    'theirs',
    next,
  ]);
});

test('a checkout removes nothing in a mount, and goes on beside one', async () => {
  host.sh('git init -q -b trunk /moving; cd /moving; mkdir old same; touch old/f same/f; git add .');
  commit('/moving', 'one');
  const mounts = { drops: 'old', replaces: 'new', above: 'new/in', within: 'same', beside: 'same' };
  const states = Object.keys(mounts)
    .map((each) => step(each, 'force_reset: true', '/moving'))
    .join('');
  expect((await apply(states)).code).toBe(0);
  for (const [each, point] of Object.entries(mounts))
    host.sh(`mkdir -p /data/${each} /srv/${each}/${point}; touch /data/${each}/f
      mount --bind /data/${each} /srv/${each}/${point}`);
  host.sh('mkdir /data/within/g; touch /data/within/g/mine');
  host.sh('cd /moving; git rm -rq old; touch new same/g; git add .');
  commit('/moving', 'two');
  expect((await apply(states)).steps).toMatchObject({
    drops: failure('/srv/drops/old is a mount point'),
    replaces: failure('/srv/replaces/new is a mount point'),
    above: failure('/srv/above/new/in is a mount point'),
    within: failure('/srv/within/same is a mount point'),
    beside: { status: 'changed' },
  });
  expect(host.sh('cd /data; echo */f */g within/g/*')).toBe(
    'above/f beside/f drops/f replaces/f within/f beside/g within/g within/g/mine\n',
  );
});

test('a checkout that fills the disk is finished by the next run, unless it was edited since', async () => {
  host.sh(`git init -q -b trunk /large; yes | head -c 3000000 >/large/text; git -C /large add .
    mkdir /srv/small; mount -t tmpfs -o size=1m tmpfs /srv/small; mkdir /srv/tiny; mount -t tmpfs -o size=1m tmpfs /srv/tiny`);
  commit('/large', 'one');
  const states = step('small', '', '/large') + step('tiny', '', '/large');
  expect((await apply(states)).steps).toMatchObject({
    small: failure('half way'),
    tiny: failure('half way'),
  });
  host.sh(
    'mount -o remount,size=8m /srv/small; mount -o remount,size=8m /srv/tiny; echo mine >/srv/tiny/file',
  );
  expect((await apply(states)).steps).toMatchObject({
    small: { status: 'changed' },
    tiny: failure('edited since'),
  });
  expect([git('/srv/small', 'status -sb'), host.sh('cat /srv/tiny/file')]).toEqual([
    '## trunk...origin/trunk',
    'mine\n',
  ]);
});

test('submodules come along, over SSH with a key of its own', async () => {
  git('/origin', 'submodule -q add /library lib && git commit -qm lib');
  host.sh(`ssh-keygen -q -t ed25519 -N '' -f "/root/deploy key"; cat /root/deploy*.pub >>/home/plain/.ssh/authorized_keys
echo '127.0.0.1 ${host.hostKey}' >/root/.ssh/known_hosts`);
  await settle(
    apply,
    step('whole', 'submodules: true, identity: /root/deploy key', 'plain@127.0.0.1:/origin'),
  );
  expect(contents('whole/lib')).toEqual(['shared']);
});

test('an HTTP remote gets its login, which is not stored', async () => {
  git('/library', 'update-server-info');
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('me:a b$c')}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const path = `/library/.git${request.url.split('?')[0]}`;
    if (host.trySh(`test -f ${path}`).code === 0) response.end(host.read(path));
    else response.writeHead(404).end();
  });
  onTestFinished(() => void server.close());
  const url = await listenInLab(server);
  const { steps } = await apply(
    step('private', "https_user: me, https_pass: 'a b$c'", url) + step('refused', '', url),
  );
  expect(steps).toMatchObject({ private: { status: 'changed' }, refused: failure('prompts disabled') });
  expect(host.trySh("grep -rlF 'a b$c' /srv/private /root").stdout).toBe('');

  // A secret in the URL is in no process's arguments while git talks to the server.
  let processes = '';
  server.prependListener('request', () => (processes += host.sh('ps -eww -o args')));
  const secretUrl = `!command 'echo ${url.replace('//', '//me:a%20b%24c@')}'`;
  const run = await settle(apply, `in-url: { git.latest: { name: ${secretUrl}, target: /srv/in-url } }`);
  expect(run.statuses).toEqual({ 'in-url': 'changed' });
  expect(processes).toContain('git-remote-http');
  expect(processes).not.toMatch(/a%20b|a b\$c/);
});

test('what is missing is named, and no password is shown', async () => {
  const { steps } = await apply(
    step('a', 'rev: absent') +
      step('b', '', 'http://me:hunter2@127.0.0.1:1/x') +
      step('c', 'user: missing') +
      'remove: { file.absent: { name: /usr/bin/git } }\n' +
      step('d'),
  );
  expect(steps).toMatchObject({
    a: failure('has no branch or tag "absent"'),
    b: failure(/^Cannot reach http:..127(?!.*hunter2)/s),
    c: failure('no user "missing"'),
    d: failure('The host has no "git"'),
  });
  expect(host.trySh('ls -d /srv/?').stdout).toBe('');
});
