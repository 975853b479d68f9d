import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { contentOf } from '../../src/platform/api/content.js';

test.each(['', 'plain\n', 'żółć 🙂', 'half \ud83d a pair'])(
  'the size and hash of %j are those of the bytes that are sent',
  async (text) => {
    const content = contentOf(text);
    const [size, hash] = [content.size, await content.sha256()];
    const sent = Buffer.from(await content.bytes());
    expect([size, hash]).toEqual([sent.length, createHash('sha256').update(sent).digest('hex')]);
    expect([sent, ...content.chunks()]).toEqual([Buffer.from(text), Buffer.from(text)]);
  },
);
