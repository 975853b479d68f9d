import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDebs, startHost } from '../lab/index.js';
import { sceneOf } from './scene.js';

const RUNS = Number(process.env.TSSH_PRUNE_RUNS ?? 4);

const key = (letter: string) => `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${letter.repeat(43)}`;

/** Gives a host things that are there before any tree, and that the trees manage too. */
const PREPARE = `
  apt-get update; apt-get install -y lab-found; useradd -m found; groupadd oldgroup
  mkdir -p /srv/w/olddir /root/.ssh; echo mine > /srv/w/old; echo mine > /srv/w/text; ln -s old /srv/w/oldlink
  su found -c 'mkdir -m 700 ~/.ssh; echo ${key('F')} > ~/.ssh/authorized_keys'
  echo '192.0.2.9 oldname' >> /etc/hosts; echo '1 1 * * * oldjob' | crontab -`;

// Ids and homes are left out: ids depend on the order of creation, and a home stays.
const SNAPSHOT = `
  cd /srv/w; find . -printf '%p %y %l\\n'; grep -r '' . ; grep '^192' /etc/hosts; crontab -l | grep -v '^#'
  cut -d: -f1 /etc/passwd | sed 's/^/user /'; cut -d: -f1 /etc/group | sed 's/^/group /'
  cat ~found/.ssh/authorized_keys; ls /usr/share/doc | grep ^lab-; grep -rh ^deb /etc/apt/sources.list*`;

/** Each is some steps for one thing, or for a few that need each other. `v` is the variant. */
const FEATURES: Record<string, (v: number) => object[]> = {
  file: (v) => [{ 'file.managed': { name: '/srv/w/file', contents: `v${v}` } }],
  'file or link': (v) => [
    v
      ? { 'file.symlink': { name: `/srv/w/link${v}`, target: 'old' } }
      : { 'file.serialize': { name: '/srv/w/file.json', dataset: { v }, formatter: 'json' } },
  ],
  directory: (v) => [
    { 'file.directory': { name: '/srv/w/dir' } },
    { 'file.directory': { name: `/srv/w/dir/sub${v}` } },
    { 'file.managed': { name: `/srv/w/dir/sub${v}/file`, contents: 'x' } },
  ],
  tree: (v) => [{ 'file.recurse': { name: '/srv/w/olddir/site', source: `site${v}` } }],
  block: (v) => [
    {
      'file.blockreplace': {
        name: '/srv/w/text',
        marker_start: `# begin ${v}`,
        marker_end: `# end ${v}`,
        content: 'x',
        append_if_not_found: true,
      },
    },
  ],
  account: (v) => [
    { 'group.present': { name: 'team' } },
    { 'user.present': { name: `app${v}`, gid: 'team' } },
    { 'cron.present': { name: 'true', user: `app${v}` } },
  ],
  key: (v) => [{ 'ssh_auth.present': { name: key('ABC'[v]), user: 'found' } }],
  cron: (v) => [{ 'cron.present': { name: `job ${v}`, identifier: v ? 'job' : undefined, minute: 5 } }],
  'hosts entry': (v) => [{ 'host.present': { name: 'newname', ip: `192.0.2.${v + 1}` } }],
  packages: (v) => [{ 'pkg.installed': { pkgs: [['lab-a'], ['lab-a', 'lab-b'], ['lab-c']][v] } }],
  found: () => [
    { 'file.managed': { name: '/srv/w/old', contents: 'mine' } },
    { 'file.directory': { name: '/srv/w/olddir' } },
    { 'file.symlink': { name: '/srv/w/oldlink', target: 'old' } },
    { 'user.present': { name: 'found' } },
    { 'group.present': { name: 'oldgroup' } },
    { 'ssh_auth.present': { name: key('F'), user: 'found' } },
    { 'host.present': { name: 'oldname', ip: '192.0.2.9' } },
    { 'cron.present': { name: 'oldjob', minute: 1, hour: 1 } },
    { 'pkg.installed': { name: 'lab-found' } },
  ],
};

const tree = fc.record({
  prefix: fc.constantFrom('one', 'two'),
  features: fc.shuffledSubarray(Object.keys(FEATURES), { minLength: 3 }),
  variants: fc.array(fc.nat(2), { minLength: 11, maxLength: 11 }),
});

const statesOf = ({ prefix, features, variants }) =>
  Object.fromEntries(
    features
      .flatMap((name, index) => FEATURES[name](variants[index]))
      .map((step, index) => [`${prefix} ${index}`, step]),
  );

async function newScene() {
  const host = await startHost('sysvinit');
  const packageOf = (name: string) => ({
    name,
    version: '1',
    files: { [`/usr/share/doc/${name}/about`]: name },
  });
  addDebs(host, [
    ...['lab-a', 'lab-c', 'lab-found'].map(packageOf),
    { ...packageOf('lab-b'), depends: 'lab-a' },
  ]);
  host.sh(PREPARE);
  const scene = sceneOf({ host });
  for (const path of ['0/index', '1/index', '1/sub/page', '2/sub/other'])
    scene.project.write(`states/site${path}`, path);
  return { ...scene, snapshot: () => host.sh(SNAPSHOT).split('\n').sort() };
}

function expectSuccess({ error, steps }) {
  expect(error).toBeNull();
  expect(steps.filter(({ status }) => status === 'failed' || status === 'skipped')).toEqual([]);
}

test(
  'A and then B with --prune leaves what B alone does, and all that was there before A',
  async () => {
    const removed = new Set<string>();
    await fc.assert(
      fc.asyncProperty(tree, tree, async (a, b) => {
        const [used, fresh] = await Promise.all([newScene(), newScene()]);
        const before = used.snapshot();
        expectSuccess(await used.run(statesOf(a)));
        const planned = await used.prune(statesOf(b), { dryRun: true });
        const [pruned, alone] = await Promise.all([used.prune(), fresh.run(statesOf(b))]);
        [pruned, alone].forEach(expectSuccess);

        expect(used.snapshot()).toEqual(fresh.snapshot());
        expect(used.snapshot()).toEqual(expect.arrayContaining(before));
        expect(pruned.orphans?.filter(({ created }) => created)).toEqual([]);
        const removals = pruned.steps.filter(
          ({ id, status }) => id.startsWith('prune ') && status === 'changed',
        );
        expect(planned.changed).toEqual(expect.arrayContaining(removals.map(({ id }) => id)));
        expect((await used.prune()).changed).toEqual([]);
        for (const step of removals) removed.add(step.function);
        await Promise.all([used.host.stop(), fresh.host.stop()]);
      }),
      { seed: Number(process.env.TSSH_PRUNE_SEED ?? 17), numRuns: RUNS, endOnFailure: true },
    );
    expect([...removed].sort().join(' ')).toBe(
      'cron.absent file.absent file.block_absent group.absent host.absent pkg.removed ssh_auth.absent user.absent',
    );
  },
  30_000 * RUNS,
);

test('what others rely on stays, and so does a home', async () => {
  const { host, run, prune } = await newScene();
  const user = (name: string) => `${name}: user.present\n`;
  const owned = '/srv/w/owned: { file.managed: { user: owner } }';
  expectSuccess(
    await run(`${['leaver', 'replaced', 'owner'].map(user).join('')}${owned}
lab-a: pkg.installed
team: group.present
/srv/w/mnt: { mount.mounted: { device: none, fstype: tmpfs, mkmnt: true } }
repository: { pkgrepo.managed: { name: 'deb [trusted=yes] file:/srv/none ./', file: /etc/apt/sources.list.d/none.list, refresh: false } }`),
  );
  host.sh('apt-get install -y lab-b; userdel replaced; useradd -u 4242 replaced; useradd -g team member');
  const result = await prune(owned);
  expectSuccess(result);
  expect(result.left).toEqual({
    replaced: 'someone has changed it since',
    owner: 'the states may need it for the path /srv/w/owned',
    'lab-a': 'lab-b depends on it, or recommends it',
    team: expect.stringContaining('member'),
  });
  expect(
    host.sh(
      'id leaver || ls -d /home/leaver; cat /etc/fstab /proc/mounts /etc/apt/sources.list.d/* | grep -c "w/mnt\\|srv/none" || :',
    ),
  ).toBe('/home/leaver\n0\n');
});
