import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { failure, settle } from '../settle.js';
import { noteCalls, START_POSTGRES, statesOf } from './servers.js';

let host;
let apply;
let takeCalls;

const PSQL = '/usr/lib/postgresql/15/bin/psql -XqAt -v ON_ERROR_STOP=1';
const sql = (input: string, database = 'postgres') =>
  host.sh(`cd /; su postgres -c '${PSQL} ${database}'`, { input }).trim();
const logsIn = (role: string, password: string) =>
  host.trySh(
    `read -r PGUSER; read -r PGPASSWORD; export PGUSER PGPASSWORD; ${PSQL} -wh 127.0.0.1 -c '' postgres`,
    {
      input: `${role}\n${password}\n`,
    },
  ).code === 0;

beforeAll(async () => {
  host = await startHost('databases');
  ({ apply } = sceneOn(host));
  host.sh(`cd /etc/postgresql/15/main; sed -i s/scram-sha-256/md5/ pg_hba.conf
    printf 'log_statement = all\\nclient_encoding = UTF8\\n' >conf.d/test.conf; ${START_POSTGRES}`);
  takeCalls = noteCalls(host, 'psql');
});

test('names and passwords with quotes stay data, and no password reaches a report, an argument or the log', async () => {
  const [name, password] = [`-o'Brien "x"; \\q :v é=1`, `Zq7 it's \\ "$HOME" ﬁ\u00a0é`];
  const run = await settle(
    apply,
    statesOf({
      user: ['postgres_user.present', { name, password, createdb: true, valid_until: '2099-01-01 12:00+02' }],
      database: ['postgres_database.present', { name, owner: name, encoding: 'UTF-8', lc_collate: 'C' }],
      schema: ['postgres_schema.present', { name, dbname: name, owner: name }],
      extension: ['postgres_extension.present', { name: 'tcn', maintenance_db: name, schema: name }],
      usage: [
        'postgres_privileges.present',
        {
          name: 'public',
          object_type: 'schema',
          object_name: name,
          privileges: 'usage',
          maintenance_db: name,
        },
      ],
      remote: [
        'postgres_schema.present',
        { name: 'own', dbname: name, db_host: '127.0.0.1', db_user: name, db_password: password },
      ],
    }),
  );
  expect(Object.values(run.statuses)).toEqual(Array(6).fill('changed'));
  expect([logsIn(name, password), logsIn(name, 'Zq7')]).toEqual([true, false]);
  expect(sql('SELECT datname FROM pg_database WHERE datdba <> 10')).toBe(name);
  const seen = [
    JSON.stringify(run.report),
    ...takeCalls(),
    host.sh('cat /var/log/postgresql/*; grep -rs "" /var/lib/tssh || :'),
  ];
  expect(seen.join('\n')).toContain('CREATE ROLE');
  expect(seen.join('\n')).not.toContain('Zq7');
});

test('passwords that the server hashed are compared, and only a wrong one is set', async () => {
  sql(`CREATE USER scram PASSWORD 'Ⅸ one'; CREATE USER raw PASSWORD 'é\u0007'; CREATE USER wrong PASSWORD 'old';
    CREATE USER initial PASSWORD 'own'; CREATE USER refreshed PASSWORD 'one'; SET password_encryption = md5;
    CREATE USER md5 PASSWORD 'one'; CREATE USER upgraded PASSWORD 'one'; CREATE USER limited CREATEROLE PASSWORD 'one'`);
  const hash = sql("SELECT passwd FROM pg_shadow WHERE usename = 'scram'");
  const { statuses, steps } = await apply(`
scram: { postgres_user.present: { password: Ⅸ one } }
raw: { postgres_user.present: { password: "é\\a" } }
md5: { postgres_user.present: { password: one, encrypted: true } }
initial: { postgres_user.present: { default_password: other } }
wrong: { postgres_user.present: { password: 0123 } }
upgraded: { postgres_user.present: { password: one, encrypted: scram-sha-256 } }
refreshed: { postgres_user.present: { password: one, refresh_password: true } }
hashed: { postgres_user.present: { password: '${hash}' } }
old: { postgres_user.present: { default_password: one, encrypted: md5 } }
blind: { postgres_user.present: { password: one, db_host: 127.0.0.1, db_user: limited, db_password: one } }`);
  expect(Object.values(statuses)).toEqual([...Array(4).fill('ok'), ...Array(5).fill('changed'), 'failed']);
  expect(steps.wrong.changes).toEqual({ password: { old: '(old password)', new: '(new password)' } });
  expect(steps.blind).toMatchObject(failure('Only a superuser can compare passwords'));
  expect([logsIn('wrong', '0123'), logsIn('hashed', 'IX one'), logsIn('old', 'one')]).toEqual([
    true,
    true,
    true,
  ]);
  expect(
    sql("SELECT left(passwd, 3) FROM pg_shadow WHERE usename IN ('old', 'upgraded') ORDER BY usename"),
  ).toBe('md5\nSCR');
});

test('attributes, owners, versions and privileges are corrected', async () => {
  sql(`CREATE USER app CREATEDB; CREATE ROLE admins; CREATE DATABASE shop;\n\\c shop
    CREATE SCHEMA billing; CREATE EXTENSION hstore VERSION '1.4'; CREATE SEQUENCE billing.ids;
    CREATE TABLE billing.a (); CREATE TABLE billing."B" (); CREATE TABLE logs ();
    CREATE TYPE mood AS ENUM (); CREATE FUNCTION total(int, varchar[], mood) RETURNS int RETURN 1;
    CREATE FUNCTION total() RETURNS int RETURN 1;
    GRANT SELECT ON billing.a TO app; GRANT ALL ON logs TO app WITH GRANT OPTION`);
  const on = (type: string, object: string, rest: string) =>
    `{ name: app, maintenance_db: shop, object_type: ${type}, object_name: '${object}', ${rest} }`;
  const { steps } = await settle(
    apply,
    `
readers: { postgres_group.present: {} }
app: { postgres_user.present: { createdb: false, replication: true, groups: 'readers, pg_monitor' } }
shop: { postgres_database.present: { owner: admins, encoding: unicode } }
billing: { postgres_schema.present: { dbname: shop, owner: admins } }
hstore: { postgres_extension.present: { maintenance_db: shop, ext_version: 1.5 } }
tables: { postgres_privileges.present: ${on('table', 'ALL', 'prepend: billing, privileges: [SELECT]')} }
ids: { postgres_privileges.present: ${on('sequence', 'ids', 'prepend: billing, privileges: ALL, grant_option: true')} }
total: { postgres_privileges.present: ${on('function', 'total(INT, varchar(9)[],mood)', 'privileges: EXECUTE')} }
limit: { postgres_privileges.present: ${on('table', 'logs', 'privileges: INSERT, grant_option: false')} }
revoke: { postgres_privileges.absent: ${on('table', 'logs', 'privileges: [DELETE, TRUNCATE]')} }
member: { postgres_privileges.present: ${on('group', 'admins', 'grant_option: true')} }`,
  );
  expect(steps.app.changes).toEqual({
    createdb: { old: true, new: false },
    replication: { old: false, new: true },
    groups: { added: ['readers', 'pg_monitor'] },
  });
  const found = sql(
    `SELECT rolname, rolcanlogin, rolcreatedb FROM pg_roles WHERE rolname IN ('app', 'readers') ORDER BY 1;
    SELECT extversion FROM pg_extension WHERE extname = 'hstore';
    SELECT relname, relacl[2] FROM pg_class WHERE relname IN ('a', 'B', 'ids', 'logs') ORDER BY 1;
    SELECT pronargs FROM pg_proc WHERE proname = 'total' AND proacl::text LIKE '%app=X%';
    SELECT datdba::regrole, nspowner::regrole, pg_has_role('app', 'admins', 'MEMBER WITH ADMIN OPTION')
    FROM pg_database, pg_namespace WHERE datname = 'shop' AND nspname = 'billing'`,
    'shop',
  );
  expect(found.split('\n')).toEqual([
    ...['app|t|f', 'readers|f|f', '1.5'],
    ...['B|app=r/postgres', 'a|app=r/postgres', 'ids|app=r*w*U*/postgres', 'logs|app=ar*w*x*t*/postgres'],
    ...['3', 'admins|admins|t'],
  ]);
});

test('what cannot be done fails with the reason, and deletes nothing', async () => {
  const { steps } = await apply(`
shop: { postgres_database.present: { encoding: LATIN2 } }
billing: { postgres_schema.absent: { dbname: shop } }
admins: { postgres_group.absent: {} }
orphan: { postgres_database.present: { owner: nobody } }
down: { postgres_user.absent: { db_port: 5999 } }
main: { postgres_cluster.present: { version: 15, port: 5999 } }
app: { postgres_privileges.present: { object_type: table, object_name: typo, privileges: ALL } }
gone: { postgres_schema.absent: { dbname: never } }`);
  expect(steps).toMatchObject({
    shop: failure('which PostgreSQL cannot change'),
    billing: failure('other objects depend on it'),
    admins: failure('owner of database shop'),
    orphan: failure('no role "nobody"'),
    down: failure('.s.PGSQL.5999'),
    main: failure('has the port 5432 and the data directory /var/lib/postgresql/15/main.'),
    app: failure('no table public.typo'),
    gone: { status: 'ok' },
  });
  expect(sql('SELECT count(*) FROM billing.a', 'shop')).toBe('0');
});

test('a host that is right takes one run of psql and as many round trips for twelve sets of steps as for one', async () => {
  const numbers = [...Array(12).keys()];
  sql(
    numbers.map((n) => `CREATE USER u${n} PASSWORD 'p'; CREATE SCHEMA u${n} AUTHORIZATION u${n};`).join(''),
  );
  const stepsFor = (n: number) => `
u${n}:
  postgres_user.present: { password: p }
  postgres_database.absent: {}
  postgres_schema.present: { dbname: postgres }
  postgres_extension.absent: {}
  postgres_privileges.present: { object_type: schema, object_name: u${n}, privileges: ALL }`;
  const one = (await apply(stepsFor(0))).report;
  takeCalls();
  const twelve = (await apply(numbers.map(stepsFor).join(''))).report;
  expect([twelve.status, twelve.roundTrips, takeCalls().length]).toEqual(['ok', one.roundTrips, 1]);
});

test("a password can be another host's secret output, and a plan works before the server is installed", async () => {
  const bare = await startHost('debian');
  bare.write('/etc/password', 'Zq7-from-web\n');
  const project = makeProject({
    'states/top.yaml': 'web: [web]\ndb: [db]\n',
    'states/web.yaml': 'password: { file.read: { name: /etc/password, secret: true } }',
    'states/db.yaml': `web: { postgres_user.present: { password: '{{output "password" host="web"}}' } }`,
  });
  project.writeInventory({ web: bare, db: host });
  const run = async () => (await project.tssh(['apply', '*', '--json'])).json;
  const [first, second] = [await run(), await run()];
  expect([first.hosts.db.status, second.hosts.db.status]).toEqual(['changed', 'ok']);
  expect(logsIn('web', 'Zq7-from-web')).toBe(true);
  expect(JSON.stringify(first)).not.toContain('Zq7');

  const { steps } = await sceneOn(bare).apply(
    `
early: { postgres_user.present: {} }
install: { cmd.run: { name: 'true' } }
late: { postgres_user.present: {} }`,
    '--dry-run',
  );
  expect(steps.early).toMatchObject(failure('Install postgresql'));
  expect(steps.late).toMatchObject({ status: 'changed', uncertain: true });
});

test('a prune revokes and drops what has left the states, but nothing that holds data or is still wanted', async () => {
  const { apply } = sceneOn(host, { project: 'shop' });
  const select = (name: string, table: string) =>
    `postgres_privileges.present: { name: ${name}, object_type: table, object_name: ${table}, privileges: SELECT }`;
  const member = 'member: { postgres_user.present: { groups: [team] } }';
  sql('CREATE TABLE orders ()');
  await apply(`
keeper: { postgres_user.present: {}, postgres_database.present: { owner: keeper }, ${select('keeper', 'orders')} }
leaver: { postgres_user.present: {}, postgres_schema.present: { dbname: postgres, owner: leaver }, ${select('leaver', 'orders')} }
filled: { postgres_schema.present: { dbname: postgres } }
team: postgres_group.present
tcn: postgres_extension.present
${member}`);
  sql('CREATE TABLE filled.rows ()');
  const { code, report } = await apply(`all: { ${select('keeper', 'ALL')} }\n${member}`, '--prune');
  expect(code, JSON.stringify(report)).toBe(0);
  const left = sql(`SELECT rolname FROM pg_roles WHERE rolname IN ('keeper', 'leaver', 'team') ORDER BY 1;
    SELECT datname FROM pg_database WHERE datname = 'keeper';
    SELECT nspname FROM pg_namespace WHERE nspname IN ('leaver', 'filled');
    SELECT extname FROM pg_extension WHERE extname = 'tcn';
    SELECT relacl[2:] FROM pg_class WHERE relname = 'orders'`);
  expect(left.split('\n')).toEqual(['keeper', 'team', 'keeper', 'filled', '{keeper=r/postgres}']);
});

test('a saved plan sets a password, though each hash of it has another salt', async () => {
  const { project } = sceneOn(host);
  project.write('states/main.yaml', 'planned: { postgres_user.present: { password: Zq7-planned } }');
  await project.tssh(['plan', 'web1', '--out', 'saved.plan']);
  expect((await project.tssh(['apply', '--plan', 'saved.plan'])).code).toBe(0);
  expect(logsIn('planned', 'Zq7-planned')).toBe(true);
  expect(project.read('saved.plan')).not.toMatch(/Zq7-planned|SCRAM-SHA/);
});

test('a cluster with a mount in its data directory is not dropped', async () => {
  const point = '/var/lib/postgresql/15/old/dumps';
  host.sh(
    `pg_createcluster 15 old -- --no-sync; mkdir /dumps ${point}; touch /dumps/f; mount --bind /dumps ${point}`,
  );
  const states = 'old: { postgres_cluster.absent: { version: 15 } }';
  expect((await apply(states)).steps.old).toMatchObject(failure(`${point} is a mount point`));
  expect(host.sh(`ls /dumps; umount ${point}`)).toBe('f\n');
  expect((await apply(states)).statuses).toEqual({ old: 'changed' });
});
