import { expect, test } from 'vitest';
import { hashPassword, isPassword } from '../../../src/resources/modules/rabbitmq/password.js';
import { refusalOf, stepsOf } from '../../salt/tree.js';

/** What RabbitMQ 3.10 stored for its default user. */
const GUEST = {
  hashing_algorithm: 'rabbit_password_hashing_sha256',
  password_hash: '6BzZxD61PT+Zwp/m3FqOBprvw8prLx6tIt4kEE3jzHNR6n+N',
};

test('a password is compared with the salted hash that the broker has', () => {
  expect(['guest', 'guest ', ''].map((each) => isPassword(each, GUEST))).toEqual([true, false, false]);
  expect(isPassword('guest', { ...GUEST, hashing_algorithm: 'another_module' })).toBe(false);
  expect(isPassword('é', hashPassword('é'))).toBe(true);
  expect(hashPassword('é')).not.toEqual(hashPassword('é'));
  expect(hashPassword('').password_hash).toBe('');
});

test("Salt's forms of tags and permissions compile, and mistakes in them are refused", async () => {
  const user = (args: string, id = 'a') => `${id}: { rabbitmq_user.present: [name: shop, ${args}] }\n`;
  const perms = `perms: ['/': ['^$', '', '.*']]`;
  expect(
    await stepsOf(user(`tags: "b\\ta\\n", ${perms}`) + user(`tags: [a, b], ${perms}`, 'b')),
  ).toHaveLength(2);
  expect(await refusalOf(user(`perms: ['/': ['.*']]`))).toContain('three patterns');
  expect(await refusalOf(user('tags: [é]'))).toContain('ASCII');
  expect(await refusalOf('--all: rabbitmq_plugin.enabled')).toContain('must be the name of a plugin');
});
