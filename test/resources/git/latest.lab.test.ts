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
