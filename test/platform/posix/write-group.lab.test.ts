// Many writes in one request. Each case must end as it would if the files were written one by one.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sha256Of } from '../../../src/platform/api/content.js';
import { startHost } from '../../lab/index.js';
import { otherThan, stageOn } from '../../resources/file/stage.js';
import { makeProject } from '../../support/index.js';
import { benchOn, JOB, statuses } from '../contract/bench.js';

const OLD = sha256Of('old\n');
let host;
let bench;

function useHost(kind: string) {
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p -m 755 /srv/scratch');
    bench = await benchOn({ platform: 'posix', host, root: '/srv/scratch' });
  });
  afterAll(() => bench.close());
}

const sh = (script: string) => host.sh(`umask 022; cd /srv/scratch; ${script}`);
const makeOld = (names: string[]) =>
  sh(names.map((name) => `mkdir -p "$(dirname '${name}')"; echo old >'${name}'`).join('\n'));
const replacing = (name: string, more = {}) =>
  bench.write(name, 'new\n', { basedOn: OLD, uid: 0, gid: 0, ...more });
const contents = (names: string[]) => names.map((name) => sh(`cat '${name}' || :`).trim());
const inFolder = (folder: string) => ['a', 'b', 'c', 'd'].map((name) => `${folder}/${name}`);

async function send(writes, context = {}) {
  const step = { step: 'a step', ...context };
  const pid = Number(host.sh('echo $$'));
  const results = await bench.act(writes, { contexts: new Map(writes.map((each) => [each, step])) });
  const processes = Number(host.sh('echo $$')) - pid;
  expect(sh('find . -name ".tssh-*"')).toBe('');
  return { results, ends: statuses(results).join(' '), processes };
}

/** What a rollback would put back at each path. */
async function backups(names: string[]) {
  const { entries } = await bench.session.stateFolder.undoLog(JOB);
  return names.map((name) => {
    const { copy, before, sha256 } = entries.find(({ after }) => after.path === bench.path(name));
    return before && { text: String(host.read(copy)), mode: before.mode, sha256 };
  });
}
const KEPT = { text: 'old\n', mode: 0o644, sha256: OLD };

describe('with GNU tools', () => {
  useHost('debian');

  test.for([
    ['together', 1, 40],
    ['apart', 60, 40 + 3 * 60],
  ])('60 files that lie %s share their processes', async ([folder, directories, most]) => {
    const names = Array.from({ length: 60 }, (_, index) => `${folder}/${index % directories}/${index}`);
    makeOld(names);
    const { ends, processes } = await send(names.map((name) => replacing(name)));
    expect(ends).toBe(names.map(() => 'done').join(' '));
    expect(processes).toBeLessThan(most);
    expect(sh(`cat ${names.join(' ')}`)).toBe('new\n'.repeat(60));
    expect(await backups([names[0], names[59]])).toEqual([KEPT, KEPT]);
  });

  test('new and old files with any names get their own attributes, and keep those that no step names', async () => {
    const names = ['mix/a b', 'mix/in/*', 'mix/-c', 'mix/$(d) é'];
    makeOld(names);
    sh(`setfacl -m u:plain:r 'mix/a b'; setfattr -n user.note -v kept 'mix/in/*'; chmod 400 mix/-c`);
    const pendingReactions = [{ key: 'restart', step: 'service', job: JOB, boot: '' }];
    const writes = [
      replacing(names[0]),
      replacing(names[1], { mode: 0o4755, gid: 4 }),
      bench.write('mix/fresh', 'new\n', { basedOn: null, mode: 0o600 }),
      replacing(names[2]),
      replacing(names[3]),
    ];
    const { ends, processes } = await send(writes, { pendingReactions });
    expect([ends, processes < 50]).toEqual(['done done done done done', true]);
    expect(sh(`stat -c '%a %g %h' 'mix/in/*' mix/fresh mix/-c`)).toBe('4755 4 1\n600 0 1\n644 0 1\n');
    expect(sh(`getfacl -c 'mix/a b'; getfattr -d 'mix/in/*'`)).toMatch(/user:plain:r--.*user.note="kept"/s);
    expect(await backups([...names, 'mix/fresh'])).toEqual([
      KEPT,
      KEPT,
      { ...KEPT, mode: 0o400 },
      KEPT,
      null,
    ]);
    expect(sh('ls state/owed')).toBe('restart\n');
    // An older tssh does not know `place`, and must ask for an upgrade.
    expect(sh(`grep -h '"place":' state/undo/*/log | grep -o '"format":.' | sort -u`)).toBe('"format":3\n');
  });

  test('a file gains no ACL from its directory', async () => {
    makeOld(inFolder('acl'));
    sh('setfacl -d -m u:plain:rw acl');
    expect((await send(inFolder('acl').map((name) => replacing(name)))).ends).toBe('done done done done');
    expect(sh('getfacl -s acl/*')).toBe('');
  });

  test.for([
    ['changed', 'echo theirs >changed/b', 'theirs'],
    ['linked', 'echo old >target; ln -sf ../target linked/b', 'old'],
    ['removed', 'rm removed/b', ''],
  ])(
    'a file that was %s since the check is stale, and the writes stop there',
    async ([folder, change, left]) => {
      const names = inFolder(folder);
      makeOld(names);
      sh(change);
      expect((await send(names.map((name) => replacing(name)))).ends).toBe('done stale');
      expect(contents(names)).toEqual(['new', left, 'old', 'old']);
    },
  );

  test('content that does not match its hash replaces nothing', async () => {
    const names = inFolder('damaged');
    makeOld(names);
    const writes = names.map((name) => replacing(name));
    writes[1].content = { ...writes[1].content, sha256: async () => sha256Of('other') };
    expect((await send(writes)).ends).toBe('done failed');
    expect(contents(names)).toEqual(['new', 'old', 'old', 'old']);
  });

  test('a file that is a mount point is overwritten in place', async () => {
    const names = inFolder('mounted');
    makeOld([...names, 'behind']);
    sh('mount --bind behind mounted/b');
    expect((await send(names.map((name) => replacing(name)))).ends).toBe('done done done done');
    expect(contents([...names, 'behind'])).toEqual(['new', 'new', 'new', 'new', 'new']);
  });

  test('where another user can write, the files are written one by one', async () => {
    const names = ['open/a/1', 'open/b/in/deep', 'open/c/3'];
    makeOld(names);
    sh('chown plain open/b');
    expect((await send(names.map((name) => replacing(name)))).ends).toBe('done done done');
    expect(sh('find state/undo -path "*.group/*" -name deep')).toBe('');
  });

  test('on a full disk each file is old or new, as its result says', async () => {
    const names = inFolder('small');
    sh('mkdir small; mount -t tmpfs -o size=32k,mode=755 small small');
    makeOld(names);
    const writes = names.map((name) => replacing(name));
    writes[2] = bench.write(names[2], 'x'.repeat(40_000), { basedOn: OLD });
    expect((await send(writes)).ends).toBe('done done failed');
    expect(contents(names)).toEqual(['new', 'new', 'old', 'old']);
  });

  // A file that seems newer than its replacement stops the group after the backups, so it gets a second undo entry.
  test('neighbouring steps of a user share a group, and are rolled back even if it stopped half way', async () => {
    const names = ['a/1', 'a/2', 'b/3', 'b/4'];
    makeOld(names.map((name) => `steps/${name}`));
    sh('chmod 400 steps/a/2; touch -d tomorrow steps/b/3; chown -R plain: steps');
    const look = () => sh(`cd steps; stat -c '%n %a %U %h' */*; cat */*; ls -A *`);
    const before = look();
    const project = makeProject({
      'states/top.yaml': "'*': [main]\n",
      'states/main.yaml': names
        .map((name) => `/srv/scratch/steps/${name}: { file.managed: { contents: new, mode: '640' } }\n`)
        .join(''),
    });
    project.writeInventory({ web1: host }, host.settings('plain'));
    expect((await project.tssh(['apply', 'web1'])).code).toBe(0);
    expect(sh('cat steps/*/*')).toBe('new\n'.repeat(4));
    expect(sh('cat ~plain/.local/state/tssh/undo/*/*.group/*/*')).toBe('old\n'.repeat(4));
    expect((await project.tssh(['rollback'])).code).toBe(0);
    expect(look()).toBe(before);
  });

  /** Puts a script before one of the host's tools, for the rest of the test. */
  function wrap(tool: string, script: string, onTestFinished) {
    host.write(`/srv/wrapper`, `#!/bin/sh\n${script}\nexec /srv/real/${tool} "$@"\n`);
    host.sh(`mkdir -p /srv/real; cp /usr/bin/${tool} /srv/real; cat /srv/wrapper >/usr/bin/${tool}`);
    onTestFinished(() => void host.sh(`cat /srv/real/${tool} >/usr/bin/${tool}`));
  }

  test('if one rename fails, the files after it are as they were', async ({ onTestFinished }) => {
    const names = inFolder('stuck');
    makeOld(names.slice(0, 3));
    const inode = sh('stat -c %i stuck/c');
    // The path becomes a directory between the host's last look and its mv.
    wrap('mv', '[ -d /srv/scratch/stuck/b ] || { rm b; mkdir b; }', onTestFinished);
    const writes = names.map((name, index) => replacing(name, index === 3 ? { basedOn: null } : {}));
    expect((await send(writes)).ends).toBe('done stale');
    expect(contents(names)).toEqual(['new', '', 'old', '']);
    expect(sh('stat -c %i stuck/c; stat -c %h stuck/c')).toBe(`${inode}1\n`);
  });

  test.for([
    ['written', 'echo theirs >3/a'],
    ['copied', 'cp -p theirs 3/a'],
    ['renamed', 'mv theirs 3/a'],
  ])(
    'a file that another program has %s while earlier ones were renamed is stale, and its backup is of their text',
    async ([folder, change], { onTestFinished }) => {
      const names = ['1/a', '2/a', '3/a'].map((name) => `${folder}/${name}`);
      makeOld(names);
      sh(`echo theirs >${folder}/theirs; touch -d yesterday ${folder}/theirs`);
      wrap(
        'mv',
        `(cd /srv/scratch/${folder}; mkdir once && PATH=/srv/real:$PATH && ${change})`,
        onTestFinished,
      );
      expect((await send(names.map((name) => replacing(name)))).ends).toBe('done done stale');
      expect(contents(names)).toEqual(['new', 'new', 'theirs']);
      expect((await backups(names))[2].text).toBe('theirs\n');
    },
  );

  test('a rollback leaves alone the files that a failed step did not reach', async () => {
    const names = ['half/1/a', 'half/2/a', 'half/3/a'];
    makeOld(names);
    sh('mount --bind -o ro half/2/a half/2/a');
    const project = makeProject({
      'states/top.yaml': "'*': [main]\n",
      'states/main.yaml': '/srv/scratch/half: { file.recurse: { source: half } }\n',
      ...Object.fromEntries(names.map((name) => [`states/${name}`, 'new\n'])),
    });
    project.writeInventory({ web1: host });
    await project.tssh(['apply', 'web1']);
    expect(contents(names)).toEqual(['new', 'old', 'old']);
    sh('echo theirs >half/3/a');
    await project.tssh(['rollback', '--force']);
    expect(contents(names)).toEqual(['old', 'old', 'theirs']);
  });

  test('a step after the one that fails records no reaction', async () => {
    const names = ['owing/1/a', 'owing/2/a', 'owing/3/a'];
    makeOld(names);
    sh('mount --bind -o ro owing/2/a owing/2/a');
    const writes = names.map((name) => replacing(name));
    const contextOf = (key) => ({ step: key, pendingReactions: [{ key, step: key, job: JOB, boot: '' }] });
    const contexts = new Map(writes.map((each, index) => [each, contextOf(`watcher${index + 1}`)]));
    expect(statuses(await bench.act(writes, { contexts }))).toEqual(['done', 'failed']);
    expect(sh('cd state/owed; echo watcher*')).toBe('watcher1 watcher2\n');
  });

  test.for(['sha256sum', 'mv', 'rmdir'])(
    'a shell that is killed at %s is resumed, and the backups are of the old files',
    async (tool, { onTestFinished }) => {
      const names = [...inFolder(`${tool}/1`), ...inFolder(`${tool}/2`)];
      makeOld(names);
      const shell = `$(ls /srv/scratch/state/sessions | sed -n 's/.*~shell~\\([0-9]*\\)~.*/\\1/p')`;
      const kill = `/srv/real/${tool} "$@"; mkdir /srv/killed-${tool}; kill -9 $PPID ${shell}; exit`;
      wrap(tool, `[ -d /srv/killed-${tool} ] || { ${kill}; }`, onTestFinished);
      const writes = names.map((name) => replacing(name));
      const [epoch, step] = [bench.session.epoch, { step: 'a step' }];
      const results = await bench.act(writes, { contexts: new Map(writes.map((each) => [each, step])) });
      expect([statuses(results), bench.session.epoch]).toEqual([names.map(() => 'done'), epoch + 1]);
      expect(sh(`cat ${names.join(' ')}`)).toBe('new\n'.repeat(8));
      expect(await backups(names)).toEqual(names.map(() => KEPT));
      expect(sh('find . -name ".tssh-*"')).toBe('');
    },
  );

  test.for([
    ['a new tree', 'shell', '$(ls /var/lib/tssh/sessions | sed -n "s/.*~shell~\\([0-9]*\\)~.*/\\1/p")'],
    ['an old tree', 'subshell', ''],
  ])('%s keeps no temporary file of a %s that was killed', async ([, folder, shell], { onTestFinished }) => {
    if (!shell) makeOld(inFolder(folder));
    const kill = `mkdir /srv/killed-${folder} && kill -9 $PPID ${shell} && exit`;
    wrap('chmod', `case $* in *.tssh-*/b*) ${kill} ;; esac`, onTestFinished);
    const { project, apply, tree } = stageOn(host);
    for (const name of inFolder('states/tree')) project.write(name, 'new\n');
    const run = await apply({ [bench.path(folder)]: ['file.recurse', { source: 'tree', clean: true }] });
    expect(otherThan('changed', run)).toEqual({});
    expect([tree(bench.path(folder)), tree(`/srv/killed-${folder}`)]).toEqual([['a', 'b', 'c', 'd'], []]);
  });
});

describe('with busybox', () => {
  useHost('busybox');

  test('files are made and replaced, with their backups', async () => {
    const names = [...inFolder('one'), ...inFolder('one/two')];
    makeOld(names);
    const fresh = names.map((name) => `${name}.new`);
    await send(fresh.map((name) => bench.write(name, 'new\n', { basedOn: null })));
    await send(names.map((name) => replacing(name)));
    expect(sh(`cat ${[...names, ...fresh].join(' ')}`)).toBe('new\n'.repeat(16));
    expect(await backups([names[7], fresh[7]])).toEqual([KEPT, null]);
  });
});
