import type { Content } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatCount, LIMITS } from '../../../input/limits.js';

/** One entry of an archive. Its name is untrusted until `layOut` has checked it. */
export type Member = { readonly name: string; readonly mode?: number } & (
  | { readonly type: 'file'; readonly content: Content }
  | { readonly type: 'directory' }
  | { readonly type: 'symlink' | 'hardlink'; readonly target: string }
);

export async function collect(members: AsyncIterable<Member>): Promise<Member[]> {
  const all: Member[] = [];
  for await (const member of members) {
    if (all.push(member) > LIMITS.treeEntries)
      throw new HostError(`it has more than ${formatCount(LIMITS.treeEntries)} members`);
  }
  return all;
}
