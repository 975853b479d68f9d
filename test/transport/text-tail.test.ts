import { expect, test } from 'vitest';
import { textTail } from '../../src/transport/text-tail.js';

test('a character that is split between chunks stays whole', () => {
  const tail = textTail(100);
  for (const byte of Buffer.from('accès refusé 拒否 🔒')) tail.append(Buffer.of(byte));
  expect(tail.text).toBe('accès refusé 拒否 🔒');
});

test('only the end is kept, without half a character', () => {
  const tail = textTail(4);
  tail.append(Buffer.from('early 🔒'));
  tail.append(Buffer.from('end'));
  expect(tail.text).toBe('end');
});
