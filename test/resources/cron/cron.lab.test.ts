import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';

let host, apply;
beforeAll(async () => {
  host = await startHost('sysvinit');
  ({ apply } = sceneOn(host));
});
const install = (text: string, user = 'root') =>
  host.sh(`crontab -u ${user} -`, { input: Buffer.from(text, 'latin1') });
const listed = (user = 'root') => {
  host.sh(`crontab -u ${user} -l >/tmp/listed`);
  return host.read('/tmp/listed').toString('latin1');
};

test("Salt's entries are adopted, and every other byte stays", async () => {
  const own =
    '# caf\xe9\nMAILTO=me\n\n1  2 * * *   /bin/report\n# Lines below here are managed by Salt, do not edit\n';
  install(`${own}LANG=C
# Nightly SALT_CRON_IDENTIFIER:backup
17 3 * * * /bin/backup
# SALT_CRON_IDENTIFIER:backup2
@daily /bin/other
# SALT_CRON_IDENTIFIER:/bin/old
0 0 * * * /bin/old
5 * * * * /bin/unmarked
`);
  const { statuses } = await settle(
    apply,
    `
same: { cron.present: { name: /bin/other, identifier: backup2, special: '@daily' } }
backup: { cron.present: { name: /bin/backup --all, identifier: backup, minute: random, hour: 4 } }
/bin/unmarked: { cron.present: { minute: 05, commented: true } }
/bin/old: cron.absent
/bin/report: cron.absent
PATH: { cron.env_present: { value: '/bin:/usr/bin' } }
LANG: cron.env_absent
`,
  );
  expect(Object.values(statuses).join(' ')).toBe('ok changed changed changed ok changed changed');
  expect(listed()).toBe(`${own}PATH=/bin:/usr/bin
# Nightly SALT_CRON_IDENTIFIER:backup
17 4 * * * /bin/backup --all
# SALT_CRON_IDENTIFIER:backup2
@daily /bin/other
# SALT_CRON_IDENTIFIER:/bin/unmarked
#DISABLED#05 * * * * /bin/unmarked
`);
});

test("someone else's job below a mark stays, and no job is there twice", async () => {
  const mark = '# SALT_CRON_IDENTIFIER:';
  install(`A=1
${mark}one\n@daily /bin/theirs1\n1 * * * * /bin/one
${mark}two\n# a note\n9 * * * * /bin/two
${mark}/bin/three\n@daily /bin/theirs3
A=2
${mark}/bin/gains\n7 4 * * * /bin/gains
${mark}loses\n5 * * * * /bin/loses
${mark}/bin/twice\n6 * * * * /bin/twice
${mark}gone\n@daily /bin/theirs4\n@daily /bin/gone
8 * * * * /bin/by-hand
`);
  await settle(
    apply,
    `
one: { cron.present: { name: /bin/one, identifier: one, minute: 1 } }
two: { cron.present: { name: /bin/two, identifier: two, minute: 2 } }
/bin/three: { cron.present: { minute: 3 } }
/bin/gains: { cron.present: { identifier: gains, minute: random, hour: 4 } }
/bin/loses: { cron.present: { minute: 5 } }
/bin/twice: { cron.present: { identifier: later, minute: 36 } }
/bin/gone: { cron.absent: { identifier: gone } }
/bin/by-hand: { cron.present: { minute: 8 } }
A: { cron.env_present: { value: 2 } }
`,
  );
  expect(listed()).toBe(`A=2
@daily /bin/theirs1\n${mark}one\n1 * * * * /bin/one
# a note\n${mark}two\n2 * * * * /bin/two
${mark}/bin/three\n3 * * * * /bin/three\n@daily /bin/theirs3
${mark}gains\n7 4 * * * /bin/gains
${mark}/bin/loses\n5 * * * * /bin/loses
${mark}/bin/twice\n6 * * * * /bin/twice
@daily /bin/theirs4
${mark}/bin/by-hand\n8 * * * * /bin/by-hand
${mark}later\n36 * * * * /bin/twice
`);
});

test('a secret that is replaced is shown on neither side', async () => {
  install('TOKEN=OldSecret1\n# SALT_CRON_IDENTIFIER:sync\n@daily /bin/sync OldSecret2\n');
  const states = `
sync: { cron.present: { name: !command 'echo /bin/sync NewSecret2', identifier: sync, special: '@daily' } }
TOKEN: { cron.env_present: { value: !command 'echo NewSecret1' } }`;
  for (const flags of [['--dry-run'], []]) {
    const { steps, report } = await apply(states, ...flags);
    expect(steps.TOKEN.changes).toEqual({ TOKEN: { old: '********', new: '********' } });
    expect(steps.sync.changes).toEqual({ job: { old: '********', new: '@daily ********' } });
    expect(JSON.stringify(report)).not.toMatch(/Secret\d/);
  }
});

test('a first crontab is made, and a refused job leaves it as it was', async () => {
  await settle(
    apply,
    `
job: { cron.present: { name: 'echo "$(date +\\%F)"', user: plain, comment: Dates, minute: random, dayweek: mon-fri } }
MAILTO: { cron.env_present: { user: plain } }
nobody: { cron.absent: { user: missing } }
`,
  );
  const made = listed('plain');
  expect(made).toMatch(
    /^MAILTO=""\n# Dates SALT_CRON_IDENTIFIER:echo .*\n\d+ \* \* \* mon-fri echo "\$\(date \+\\%F\)"\n$/,
  );
  const { steps } = await apply(
    'job: { cron.present: { user: plain, hour: 25 } }\nlost: { cron.present: { user: missing } }',
  );
  expect(steps).toMatchObject({ job: failure('bad hour'), lost: failure('no user "missing"') });
  expect(listed('plain')).toBe(made);
});

test('a line added meanwhile is kept, an unreadable crontab is not replaced, and a missing cron is named', async () => {
  install('', 'deploy');
  host.write(
    '/usr/local/bin/crontab',
    `#!/bin/sh
[ ! -e /tmp/unreadable ] || { echo 'Input/output error' >&2; exit 1; }
/usr/bin/crontab "$@" || exit
! mkdir /tmp/once 2>/dev/null || echo '@daily /bin/meanwhile' | /usr/bin/crontab -u deploy -
`,
  );
  host.sh('chmod +x /usr/local/bin/crontab');
  const job = "/bin/job: { cron.present: { user: deploy, special: '@hourly' } }";
  expect((await apply(job)).code).toBe(0);
  expect(listed('deploy')).toBe('@daily /bin/meanwhile\n# SALT_CRON_IDENTIFIER:/bin/job\n@hourly /bin/job\n');
  host.sh('touch /tmp/unreadable');
  expect((await apply(job)).steps['/bin/job']).toMatchObject(
    failure('Cannot read the crontab: Input/output'),
  );
  host.sh('rm /usr/local/bin/crontab /usr/bin/crontab');
  expect((await apply(job)).steps['/bin/job']).toMatchObject(failure('The host has no "crontab"'));
});
