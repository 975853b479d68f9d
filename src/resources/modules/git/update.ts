import type { Host } from '../../../platform/api/host.js';
import type { Operation, RunCommand } from '../../../platform/api/operation.js';
import { parentOperations } from '../../files/write/parents.js';
import type { GitArguments } from './arguments.js';
import { call, withoutCredentials, type Revision } from './work-tree.js';

const remoteBranchOf = ({ ref }: Revision): string | undefined => /^refs\/heads\/(.*)$/.exec(ref ?? '')?.[1];

export const localBranchOf = (args: GitArguments, revision: Revision): string | undefined =>
  args.branch ?? remoteBranchOf(revision);

/** Tags are fetched aside, so that `adopt_tags` can see which local ones they would replace. */
const tagRefspec = (ref: string): string => `+${ref}:${ref.replace('refs/', 'refs/tssh/')}`;

/** The refspecs to fetch, and the local name that the revision has afterwards. */
function fetching(args: GitArguments, revision: Revision): { refspecs: string[]; fetched: string } {
  const { ref, commit } = revision;
  const branch = remoteBranchOf(revision);
  const tracking = `refs/remotes/${args.remote}`;
  if (branch !== undefined) {
    // With `depth` the fetch is forced, because a shallow history cannot prove that the update is a fast-forward.
    const force = args.force_fetch || args.force_reset || args.depth ? '+' : '';
    return {
      refspecs: [`${force}refs/heads/${branch}:${tracking}/${branch}`],
      fetched: `${tracking}/${branch}`,
    };
  }
  if (ref === undefined)
    return { refspecs: [args.depth ? commit : `+refs/heads/*:${tracking}/*`], fetched: commit };
  if (ref.startsWith('refs/tags/')) return { refspecs: [tagRefspec(ref)], fetched: ref };
  return { refspecs: [`+${ref}:refs/tssh/fetched`], fetched: 'refs/tssh/fetched' };
}

export function updateCommand(args: GitArguments, revision: Revision, discard: boolean): RunCommand {
  const { depth, force_clone, force_fetch, force_reset } = args;
  const { refspecs, fetched } = fetching(args, revision);
  const allTags = args.fetch_tags && !depth;
  const settings = {
    fetched,
    depth,
    force_clone,
    force_fetch,
    force_reset,
    branch: localBranchOf(args, revision),
    upstream: remoteBranchOf(revision) && revision.ref,
    discard,
  };
  return {
    kind: 'run',
    label: `git fetch ${withoutCredentials(args.name)}, and check out ${args.rev} in ${args.target}`,
    ...call(args, ['update', ...refspecs, ...(allTags ? [tagRefspec('refs/tags/*')] : [])], settings),
  };
}

/**
 * Creates a missing `target` as root and gives it to `user`, if that user may not create it. Otherwise it returns
 * nothing, and the update command creates the directory as the user.
 */
export async function targetOperations({ target, user }: GitArguments, host: Host): Promise<Operation[]> {
  if (user === undefined || host.identity.uid !== 0) return [];
  const [owner, { exitCode }] = await Promise.all([
    host.user(user),
    host.inspect({
      command: 'until [ -e "$path" ]; do path=$(dirname -- "$path"); done; [ -w "$path" ]',
      env: { path: target },
      runAs: user,
    }),
  ]);
  if (!owner || exitCode === 0) return [];
  const found = await host.locate(target, { follow: true });
  // The target exists but the user cannot write to it. git reports that itself.
  if (found.entry) return [];
  return [
    ...parentOperations(found, true, {}),
    { kind: 'make-directory', path: found.path, uid: owner.uid, gid: owner.gid },
  ];
}
