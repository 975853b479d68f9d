import { expect, test } from 'vitest';
import { didYouMean, nearest } from '../../src/input/did-you-mean.js';

const KNOWN = [
  'name',
  'user',
  'group',
  'mode',
  'order',
  'source',
  'contents',
  'host',
  'port',
  'identity_file',
];

test.each([
  ['onwer', 'user'],
  ['owner', 'user'],
  ['src', 'source'],
  ['dest', 'name'],
  ['ansible_host', 'host'],
  ['prot', 'port'],
  ['MODE', 'mode'],
  ['IdentityFile', 'identity_file'],
  ['identity-file', 'identity_file'],
  ['become', undefined],
  ['banana', undefined],
  ['id', undefined],
  ['', undefined],
])('%j is nearest to %j', (typed, meant) => {
  expect(nearest(typed, KNOWN)).toBe(meant);
});

test('didYouMean gives a sentence or nothing', () => {
  expect(didYouMean('usr', KNOWN)).toBe(' Did you mean "user"?');
  expect(didYouMean('usr', [])).toBe('');
});
