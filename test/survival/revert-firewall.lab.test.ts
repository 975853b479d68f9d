import { beforeAll, beforeEach, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { file, run, stageOn } from './stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('server');
  stage = stageOn(host, { connect_timeout: '2s' });
});
beforeEach(() => {
  host.trySh('systemctl disable --now nftables; nft flush ruleset');
});

const CONF = '/etc/nftables.conf';
const table = (name: string, rules: string) =>
  `table inet ${name} {\nchain input {\ntype filter hook input priority 0\n${rules}\n}\n}\n`;
const DROP_ALL = table('wall', 'policy drop');
const DROP_NEW = table('wall', 'tcp flags syn drop');
const guarded = (contents: string) => file(contents, { revert_unless_reachable: '2s' });
const tables = () => host.sh('nft list tables');
const unit = () => host.sh('systemctl is-active nftables; systemctl is-enabled nftables; :');
const startOn = (contents: string) => {
  host.write(CONF, contents);
  host.sh('systemctl enable --now nftables 2>&1');
};

test('on a new host, a firewall that drops everything is stopped and disabled again', async () => {
  const { steps } = await stage.apply({
    nftables: 'pkg.installed',
    [CONF]: guarded(`flush ruleset\n${DROP_ALL}`),
    firewall: { 'service.running': { name: 'nftables', enable: true, watch: [CONF] } },
  });
  expect(steps[CONF].status).toBe('failed');
  expect(steps[CONF].comment).toMatch(/^The host reverted the change/);
  expect(steps[CONF].comment).not.toContain('While reverting');
  expect([tables(), unit()]).toEqual(['', 'inactive\ndisabled\n']);
  expect(host.sh(`dpkg --verify nftables`)).not.toContain(CONF);
});

test('two files of one service are reverted together, and a start and a restart leave it stopped', async () => {
  const { statuses } = await stage.apply({
    [CONF]: guarded('include "/etc/wall.nft"'),
    '/etc/wall.nft': guarded(DROP_NEW),
    nftables: { 'service.running': { listen: [CONF, '/etc/wall.nft'] } },
  });
  expect([statuses[CONF], statuses['/etc/wall.nft']]).toEqual(['failed', 'failed']);
  expect([tables(), unit(), host.trySh('test -e /etc/wall.nft').code]).toEqual([
    '',
    'inactive\ndisabled\n',
    1,
  ]);
});

test('a service that only requires the file is covered too', async () => {
  const { statuses } = await stage.apply({
    [CONF]: guarded(DROP_NEW),
    nftables: { 'service.running': { require: [CONF] } },
  });
  expect([statuses[CONF], tables(), unit()]).toEqual(['failed', '', 'inactive\ndisabled\n']);
});

test('a reload of the old file that leaves the new rules is followed by a restart', async () => {
  startOn(table('old', 'policy accept'));
  const { steps } = await stage.apply({
    [CONF]: guarded(DROP_NEW),
    nftables: { 'service.running': { reload: true, watch: [CONF] } },
  });
  expect(steps[CONF].comment).toMatch(/^The host reverted the change[^]*tssh ran .*restart/);
  expect([tables(), unit()]).toEqual(['table inet old\n', 'active\nenabled\n']);
});

test('a service that was stopped and disabled is brought back on the old file', async () => {
  startOn(table('old', 'policy accept'));
  const { statuses } = await stage.apply({
    [CONF]: guarded(table('new', 'policy accept')),
    nftables: { 'service.dead': { enable: false, onchanges: [CONF] } },
    broken: run('false', { onchanges: [CONF] }),
  });
  expect([statuses[CONF], tables(), unit()]).toEqual(['failed', 'table inet old\n', 'active\nenabled\n']);
});

test('a command is undone by its "undo", and an undo that does not help is not called a revert', async () => {
  const wall = (undo: string) => run('nft -f -', { stdin: DROP_NEW, undo, revert_unless_reachable: '2s' });
  const { steps } = await stage.apply({
    harmless: run('touch kept', { cwd: '/srv', undo: 'rm kept', revert_unless_reachable: '2s' }),
    undone: wall('nft delete table inet wall'),
    seen: run('nft list tables'),
    stuck: wall('echo no such luck; false'),
  });
  expect([steps.harmless.status, host.sh('ls /srv/kept')]).toEqual(['changed', '/srv/kept\n']);
  expect(steps.undone.comment).toMatch(/^The host reverted the change/);
  expect(steps.seen.changes.stdout).toBe('');
  expect(steps.stuck.comment).toMatch(/^You may be locked out[^]*no such luck/);
  expect(steps.stuck.comment).not.toContain('reverted');
});

test('steps of a function with a default timer share one login, and are undone newest first', async () => {
  stage.project.write(
    'plugins/wall.js',
    `import { change, defineState, succeeded, z } from 'tssh';
export default defineState({
  name: 'wall.rule', summary: 'A rule.', platforms: ['posix'], effects: 'commands',
  revertible: { defaultMs: 2000 },
  schema: z.strictObject({ name: z.string(), rules: z.string().default('') }),
  check: async ({ name, rules }, host) => change({
    todo: 'load it', done: 'loaded it', changes: {},
    operations: [{ kind: 'run', command: ['nft', '-f', '-'], stdin: rules,
      undo: { command: 'nft flush ruleset; echo ' + name + ' >>/srv/undone' } }],
    after: async () => succeeded('timer: ' + Boolean(host.underRevertTimer)),
  }),
});`,
  );
  const rule = (more = {}) => ({ 'wall.rule': more });
  const logins = () => Number(host.sh('journalctl --sync; journalctl -u ssh | grep -c Accepted'));
  const before = logins();
  const good = await stage.apply({
    a: rule(),
    b: rule(),
    c: rule(),
    off: rule({ revert_unless_reachable: false }),
  });
  expect([good.steps.c.comment, good.steps.off.comment]).toEqual(['timer: true', 'timer: false']);
  expect(logins() - before).toBe(2);

  const bad = await stage.apply({ a: rule(), b: rule({ rules: DROP_NEW }), c: rule() });
  expect(bad.statuses).toEqual({ a: 'failed', b: 'failed', c: 'failed' });
  expect([host.sh('cat /srv/undone'), tables()]).toEqual(['c\nb\na\n', '']);
});
