import { expect, test } from 'vitest';
import { LoginAnswers } from '../../src/transport/answers.js';
import { OperatorPrompts } from '../../src/transport/operator.js';
import type { Login } from '../../src/transport/transport.js';

const answersOf = (login: Partial<Login>) =>
  new LoginAnswers({ password: 'sesame', ...login } as Login, 'me@web');

test.each(['Verification code:', 'New password:', 'Current password:'])(
  'the password is no answer to %j',
  async (question) => {
    expect(await answersOf({}).to(question, true)).toBeUndefined();
  },
);

test('the password answers one hidden question in any language, and no second', async () => {
  const answers = answersOf({});
  expect([await answers.to('Passwort:', true), await answers.to('Passwort:', true)]).toEqual([
    'sesame',
    undefined,
  ]);
});

test('a one-time code is asked for at each login, unless BatchMode is on', async () => {
  let typed = 0;
  const operator = new OperatorPrompts({ hidden: async () => String(++typed), confirm: async () => false });
  const code = (more = {}) => answersOf({ operator, ...more }).to('Verification code:', true);
  expect([await code(), await code(), await code({ ssh: { batchMode: true } })]).toEqual([
    '1',
    '2',
    undefined,
  ]);
});
