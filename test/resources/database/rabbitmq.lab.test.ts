// The tests with a broker need TSSH_TEST_RABBITMQ. They share one host, and each goes on from what those before it left.
import { beforeAll, describe, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';
import { noteCalls, START_RABBITMQ, statesOf, WITH_RABBITMQ } from './servers.js';

const [USER, VHOST, PLUGIN] = ['rabbitmq_user.present', 'rabbitmq_vhost.present', 'rabbitmq_plugin.enabled'];
const ALL = ['.*', '.*', '.*'];

test('without RabbitMQ a step fails, and is uncertain in a plan that may install it', async () => {
  const { apply } = sceneOn(await startHost('debian'));
  const steps = { shop: [USER], rabbitmq_shovel: [PLUGIN] };
  const alone = await apply(statesOf(steps), '--dry-run');
  expect(Object.values(alone.steps)).toMatchObject(Array(2).fill(failure('Install rabbitmq-server')));
  const later = await apply(statesOf({ install: ['cmd.run', { name: 'true' }], ...steps }), '--dry-run');
  expect(later.report.steps.slice(1)).toMatchObject(Array(2).fill({ status: 'changed', uncertain: true }));
});

const withBroker = WITH_RABBITMQ ? describe : () => {};

withBroker('with the package', () => {
  let host;
  let apply;
  let project;
  let takeCalls;

  /** The words travel as lines, since Debian's rabbitmqctl lets a shell expand root's arguments. */
  const ctl = (...words: string[]) =>
    host.trySh(`cd /; LC_ALL=C.UTF-8 xargs -d '\\n' /sbin/runuser -u rabbitmq -- /usr/sbin/rabbitmqctl -s`, {
      input: `${words.join('\n')}\n`,
    });
  const logsIn = (user: string, password: string) =>
    ctl('authenticate_user', '--', user, password).code === 0;
  const definitions = () => JSON.parse(ctl('export_definitions', '-').stdout);
  const running = () => ctl('eval', 'rabbit_plugins:active().').stdout.match(/rabbitmq_\w+/g) ?? [];

  beforeAll(async () => {
    host = await startHost('rabbitmq');
    ({ apply, project } = sceneOn(host));
    takeCalls = noteCalls(host, 'rabbitmqctl');
    host.sh('mv /usr/local/bin/rabbitmqctl /usr/local/sbin/; ln -s ../sbin/rabbitmqctl /usr/local/bin/');
  }, 600_000);

  test('while the broker is down, a user fails and a plugin is enabled for its start', async () => {
    const { steps } = await apply(statesOf({ guest: ['rabbitmq_user.absent'], rabbitmq_shovel: [PLUGIN] }));
    expect(steps).toMatchObject({
      guest: failure('RabbitMQ does not answer. Start rabbitmq-server'),
      rabbitmq_shovel: { status: 'changed' },
    });
    host.sh(START_RABBITMQ);
    expect(running()).toEqual(['rabbitmq_shovel']);
  }, 240_000);

  test('names and patterns stay text, and no password reaches a report, an argument or a file', async () => {
    const [name, password] = ['--o\'Brien `touch /tmp/ran` $HOME \\\\ "é日', ` Zq7 it's \\ "$HOME" é `];
    const patterns = ['^amq\\.gen\\\\.*$', '', '$(touch /tmp/ran)'];
    const states = statesOf({
      vhost: [VHOST, { name, runas: 'root' }],
      user: [USER, { name, password, tags: 'monitoring a,$b', perms: [{ [name]: patterns }, { '/': ALL }] }],
      guest: ['rabbitmq_user.absent'],
    });
    const run = await settle(apply, states);
    expect(Object.values(run.statuses)).toEqual(Array(3).fill('changed'));
    const seen = [
      JSON.stringify(run.report),
      ...takeCalls(),
      host.sh('grep -rsa "" /var/lib/tssh /var/log/rabbitmq'),
    ].join('\n');
    expect(seen).toContain('import_definitions');
    expect(seen).not.toContain('Zq7');
    expect([logsIn(name, password), logsIn(name, password.trim())]).toEqual([true, false]);
    const { users, permissions } = definitions();
    expect(users).toMatchObject([{ name, tags: ['a,$b', 'monitoring'] }]);
    const [configure, write, read] = patterns;
    expect(permissions).toContainEqual({ user: name, vhost: name, configure, write, read });

    await apply(states);
    expect(takeCalls()).toEqual(['--silent export_definitions -']);

    await apply(
      statesOf({
        user: ['rabbitmq_user.absent', { name, runas: 'root' }],
        vhost: ['rabbitmq_vhost.absent', { name }],
      }),
    );
    expect(definitions()).toMatchObject({ users: [], vhosts: [{ name: '/' }] });
    expect(host.trySh('test -e /tmp/ran').code).toBe(1);
  }, 240_000);

  test('only what differs changes, and what a step does not give stays', async () => {
    for (const name of ['same', 'tagged', 'rotated', 'cleared']) ctl('add_user', name, 'first');
    ctl('set_user_tags', 'rotated', 'administrator');
    ctl('set_user_limits', 'rotated', '{"max-connections": 7}');
    ctl('set_permissions', 'rotated', 'a', 'b', 'c');
    const { steps } = await settle(
      apply,
      statesOf({
        same: [USER, { password: 'first', force: true, tags: [] }],
        tagged: [USER, { tags: ['management'] }],
        rotated: [USER, { password: 'second' }],
        cleared: [USER, { force: true }],
        fresh: [USER],
      }),
    );
    expect(Object.values(steps).map(({ changes = {} }) => Object.keys(changes).join())).toEqual([
      '',
      'tags',
      'password',
      'password',
      'user',
    ]);
    expect([logsIn('tagged', 'first'), logsIn('rotated', 'second')]).toEqual([true, true]);
    expect([logsIn('cleared', 'first'), logsIn('fresh', '')]).toEqual([false, false]);
    const { users, permissions } = definitions();
    expect(users.find(({ name }) => name === 'rotated')).toMatchObject({
      tags: ['administrator'],
      limits: { 'max-connections': 7 },
    });
    expect(permissions).toMatchObject([{ user: 'rotated', configure: 'a' }]);
  }, 240_000);

  test('mistakes are named, and a broker with many queues can be read', async () => {
    const queues = Array.from({ length: 600 }, (_, n) => ({
      name: `${n}`.padEnd(200, 'q'),
      vhost: '/',
      durable: true,
      auto_delete: false,
      arguments: {},
    }));
    host.sh('rabbitmqctl import_definitions', { input: JSON.stringify({ queues }) });
    ctl('set_user_tags', 'tagged', 'é');
    const { steps } = await apply(
      statesOf({
        tagged: [USER, { password: 'third' }],
        lost: [USER, { perms: [{ nowhere: ALL }] }],
        rabbitmq_managment: [PLUGIN],
        same: [USER, { perms: [{ '/': ['(', '', ''] }] }],
      }),
    );
    expect(steps).toMatchObject({
      tagged: failure('a tag that is not ASCII'),
      lost: failure('There is no virtual host nowhere'),
      rabbitmq_managment: failure('Did you mean "rabbitmq_management"?'),
      same: failure('invalid_regexp'),
    });
  }, 240_000);

  test('a prune keeps virtual hosts and needed plugins, and a disabled plugin names those that go with it', async () => {
    project.writeInventory({ web1: host }, { project: 'shop' });
    const kept = { rabbitmq_federation_management: [PLUGIN] };
    await apply(statesOf({ rabbitmq_federation: [PLUGIN], ...kept, vhost: [VHOST], pruned: [USER] }));
    const pruned = await apply(statesOf(kept), '--prune');
    expect(JSON.stringify(pruned.report)).toContain('the plugin rabbitmq_federation_management needs it');
    const { users, vhosts } = definitions();
    expect(users.map(({ name }) => name)).not.toContain('pruned');
    expect(vhosts.map(({ name }) => name)).toContain('vhost');

    const { steps } = await settle(apply, statesOf({ rabbitmq_federation: ['rabbitmq_plugin.disabled'] }));
    expect(steps.rabbitmq_federation.comment).toContain('that need it: rabbitmq_federation_management');
    expect(running()).toEqual(['rabbitmq_shovel']);
  }, 240_000);
});
