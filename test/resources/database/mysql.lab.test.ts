import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';
import { noteCalls, START_MARIADB, statesOf } from './servers.js';

let host;
let apply;
let takeCalls;

const CLIENT = '/usr/bin/mariadb --default-character-set=utf8mb4 -Nr';
const sql = (input: string) => host.sh(CLIENT, { input }).trim();
const logsIn = (user: string, password: string) =>
  host.trySh(
    `read -r user; read -r MYSQL_PWD; export MYSQL_PWD; ${CLIENT} -h 127.0.0.1 --user="$user" -e 'DO 1'`,
    {
      input: `${user}\n${password}\n`,
    },
  ).code === 0;
const grantsOf = (user: string) =>
  sql(`SHOW GRANTS FOR ${user}@localhost`)
    .split('\n')
    .map((line) => line.replace(/^GRANT | TO \S+| IDENTIFIED .*/g, ''))
    .filter((line) => line !== 'USAGE ON *.*')
    .sort();

beforeAll(async () => {
  host = await startHost('databases');
  ({ apply } = sceneOn(host));
  host.sh(START_MARIADB);
  sql("SET GLOBAL general_log_file = '/tmp/general.log', general_log = ON");
  takeCalls = noteCalls(host, 'mariadb');
});

test('names and passwords with quotes stay data, and no password reaches a report, an argument or the log', async () => {
  const [name, password] = ['-o\'Brien `x`; \\q "é_1', `Zq7 it's \\ "$HOME" é`];
  host.write('/root/.my.cnf', '[client]\npassword = other\n');
  const run = await settle(
    apply,
    statesOf({
      user: ['mysql_user.present', { name, password }],
      database: ['mysql_database.present', { name, character_set: 'UTF8' }],
      own: [
        'mysql_grants.present',
        { user: name, grant: 'all', database: `\`${name.replaceAll('`', '``')}\`.*` },
      ],
      all: [
        'mysql_grants.present',
        { user: name, grant: 'all privileges', database: '*.*', grant_option: true },
      ],
      remote: [
        'mysql_database.present',
        { connection_host: '127.0.0.1', connection_user: name, connection_pass: password },
      ],
    }),
  );
  host.sh('rm /root/.my.cnf');
  expect(Object.values(run.statuses)).toEqual(Array(5).fill('changed'));
  expect([logsIn(name, password), logsIn(name, 'Zq7')]).toEqual([true, false]);
  expect(sql('SHOW DATABASES').split('\n')).toContain(name);
  const seen = [
    JSON.stringify(run.report),
    ...takeCalls(),
    host.sh('cat /tmp/general.log; grep -rs "" /var/lib/tssh || :'),
  ];
  expect(seen.join('\n')).toContain('CREATE USER');
  expect(seen.join('\n')).not.toContain('Zq7');
});

test('only a wrong password is set, and root keeps its login by socket', async () => {
  sql(`CREATE USER same@localhost IDENTIFIED BY 'é', hashed@'%' IDENTIFIED BY 'one', wrong@localhost IDENTIFIED BY 'old',
    plain@localhost, open@localhost IDENTIFIED BY 'old', ''@elsewhere`);
  const { statuses } = await settle(
    apply,
    `
same: { mysql_user.present: { password: é, host: LOCALHOST } }
hashed: { mysql_user.present: { host: '%', password_hash: '${sql("SELECT PASSWORD('one')").toLowerCase()}' } }
wrong: { mysql_user.present: { password: 0123 } }
root: { mysql_user.present: { password: secret } }
plain: { mysql_user.present: { unix_socket: true } }
open: { mysql_user.present: { allow_passwordless: true } }
anonymous: { mysql_user.absent: { name: '', host: elsewhere } }`,
  );
  expect(Object.values(statuses)).toEqual(['ok', 'ok', ...Array(5).fill('changed')]);
  const logins = [logsIn('wrong', '0123'), logsIn('root', 'secret'), logsIn('open', ''), logsIn('plain', '')];
  expect(logins).toEqual([true, true, true, false]);
  expect([sql('SELECT USER()'), host.sh(`su plain -c "${CLIENT} -e 'SELECT 1'"`)]).toEqual([
    'root@localhost',
    '1\n',
  ]);
});

test('grants are added to, narrowed and revoked at each level', async () => {
  sql(`CREATE USER app@localhost, hand@localhost; CREATE DATABASE my_shop; CREATE TABLE my_shop.items (Price int, n int);
    CREATE TABLE my_shop.logs (n int); GRANT SELECT, DROP ON my_shop.* TO hand@localhost;
    GRANT ALL ON my_shop.items TO hand@localhost WITH GRANT OPTION`);
  const { steps } = await settle(
    apply,
    `
my_shop: { mysql_database.present: { collate: latin1_bin } }
sorted: { mysql_database.present: { character_set: utf8mb4, collate: uca1400_ai_ci } }
all: { mysql_grants.present: { user: app, grant: ALL, database: my_shop.* } }
table: { mysql_grants.present: { user: app, grant: all privileges, database: my_shop.logs, grant_option: true } }
server: { mysql_grants.present: { user: app, grant: [process, replication client], database: '*.*' } }
added: { mysql_grants.present: { user: hand, grant: 'select,insert', database: my_shop.* } }
revoked: { mysql_grants.absent: { user: hand, grant: 'drop, alter', database: my_shop.* } }
narrowed: { mysql_grants.present: { user: hand, grant: 'select, update(price)', database: my_shop.items, revoke_first: true } }`,
  );
  expect(steps.added.changes).toEqual({ INSERT: { old: false, new: true } });
  expect(sql('USE my_shop; SELECT @@collation_database')).toBe('latin1_bin');
  expect([...grantsOf('app'), ...grantsOf('hand')]).toEqual([
    'ALL PRIVILEGES ON `my\\_shop`.*',
    'ALL PRIVILEGES ON `my_shop`.`logs` WITH GRANT OPTION',
    'PROCESS, BINLOG MONITOR ON *.*',
    'SELECT, INSERT ON `my_shop`.*',
    expect.stringMatching(/^SELECT, UPDATE \(`price`\) ON `my_shop`.`items`$/i),
  ]);
});

test('what cannot be done fails with the reason', async () => {
  const { steps } = await apply(`
root: { mysql_user.absent: {} }
nobody: { mysql_grants.present: { user: nobody, grant: select, database: a.* } }
typo: { mysql_grants.absent: { user: app, grant: selekt, database: a.* } }
down: { mysql_database.absent: { connection_unix_socket: /run/none } }`);
  expect(steps).toMatchObject({
    root: failure('connected as root@localhost'),
    nobody: failure('no user nobody@localhost'),
    typo: failure('no privilege SELEKT'),
    down: failure('/run/none'),
  });
  const { error } = await apply(`
a: { mysql_user.present: { password: '' } }
b: { mysql_grants.present: { user: app, grant: 'select; drop', database: a.* } }
c: { mysql_grants.present: { user: app, grant: select, database: a } }`);
  expect(JSON.stringify(error)).toMatch(/password_hash.*is not a privilege.*must have the form/);
  const bare = await sceneOn(await startHost('debian')).apply(
    'a: { mysql_database.present: {} }',
    '--dry-run',
  );
  expect(bare.steps.a).toMatchObject(failure('Install mariadb-server'));
});

test('a host that is right takes one run of the client and as many round trips for twelve sets of steps as for one', async () => {
  const numbers = [...Array(12).keys()];
  sql(
    numbers
      .map((n) => `CREATE DATABASE u${n}; GRANT ALL ON u${n}.* TO u${n}@localhost IDENTIFIED BY 'p';`)
      .join(''),
  );
  const stepsFor = (n: number) => `
u${n}:
  mysql_user.present: { password: p }
  mysql_database.present: {}
  mysql_grants.present: { user: u${n}, grant: all, database: u${n}.* }`;
  const one = (await apply(stepsFor(0))).report;
  takeCalls();
  const twelve = (await apply(numbers.map(stepsFor).join(''))).report;
  expect([twelve.status, twelve.roundTrips, takeCalls().length]).toEqual(['ok', one.roundTrips, 1]);
});

test('a prune revokes and drops what has left the states, and only lists a database', async () => {
  const { apply } = sceneOn(host, { project: 'blog' });
  const grant = (privileges: string) =>
    `mysql_grants.present: { user: blog, grant: '${privileges}', database: blog.* }`;
  await apply(`
blog: { mysql_user.present: { password: p }, mysql_database.present: {}, ${grant('select, drop')} }
leaver: { mysql_user.present: { password: p } }`);
  const { code, report } = await apply(
    `blog: { mysql_user.present: { password: p }, ${grant('select')} }`,
    '--prune',
  );
  expect(code, JSON.stringify(report)).toBe(0);
  expect([...grantsOf('blog'), logsIn('leaver', 'p'), sql("SHOW DATABASES LIKE 'blog'")]).toEqual([
    'SELECT ON `blog`.*',
    false,
    'blog',
  ]);
});
