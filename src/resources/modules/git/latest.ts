import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { cannot, change, failed, failureOf, right, succeeded, type Changes } from '../../api/verdict.js';
import { removablePath, requireRemovableByCommand } from '../../files/write/removal.js';
import { gitSchema, type GitArguments } from './arguments.js';
import { localBranchOf, targetOperations, updateCommand } from './update.js';
import {
  revisionOf,
  withCredentialsApart,
  withoutCredentials,
  workTreeOf,
  type WorkTree,
} from './work-tree.js';

const short = (commit = ''): string => commit.slice(0, 10);

function differences(before: WorkTree, after: WorkTree): Changes {
  const moved = (name: string, key: 'commit' | 'branch' | 'url'): Changes => {
    const [old, now] = [before, after].map((tree) => tree[key] && withoutCredentials(tree[key]));
    return before[key] === after[key] ? {} : { [name]: { old: old ?? null, new: now ?? null } };
  };
  return {
    ...moved('revision', 'commit'),
    ...moved('branch', 'branch'),
    ...moved('url', 'url'),
    ...(before.kind === 'foreign' && after.kind !== 'foreign' && { emptied: true }),
    ...(before.edited && !after.edited && { edits: 'dropped' }),
    ...(before.unfinished && !after.unfinished && { checkout: 'finished' }),
    ...(before.submodulesBehind && !after.submodulesBehind && { submodules: 'updated' }),
  };
}

export function checkedArguments(args: GitArguments): GitArguments {
  if (args.https_pass !== undefined && !args.https_user)
    throw new ArgumentError('https_pass', 'it needs "https_user" too.');
  if (args.force_clone && !removablePath.safeParse(args.target).success)
    throw new ArgumentError('target', `"force_clone" refuses "${args.target}": it ends in "." or "..".`);
  return args;
}

export const gitLatest = defineState({
  name: 'git.latest',
  summary:
    'A work tree is at the revision that the remote has now. No local work is lost unless a `force_` argument allows it.',
  example:
    'https://git.example.org/shop.git:\n  git.latest:\n    - target: /srv/shop\n    - rev: main\n    - user: deploy\n    - depth: 1\n',
  platforms: ['posix'],
  effects: 'files-and-commands',
  schema: gitSchema,
  prepare: checkedArguments,
  guardContext: ({ user }) => ({ runAs: user }),
  owns: ({ name, target, rev }) => [
    presentThing('path', target, undefined, { type: 'directory', repository: name, rev }),
  ],
  async check(written, host) {
    const args = withCredentialsApart(written, host);
    const { target } = args;
    const reading = Promise.all([revisionOf(args, host), workTreeOf(args, host)]);
    // Check for git and the user first. If either is missing, `reading` fails too, but with a less helpful error.
    await Promise.all([
      requireProgram(host, 'git'),
      requirePlace(host, { runAs: args.user }),
      reading.catch(() => undefined),
    ]);
    const [revision, tree] = await reading;
    if (tree.kind === 'foreign' && !args.force_clone)
      return cannot(
        `${target} holds files but no repository. Move them away, or set "force_clone: true" to remove them.`,
      );
    if (tree.kind === 'foreign') await requireRemovableByCommand(host, target, true);

    const isAtRevision = tree.commit?.startsWith(revision.commit) === true;
    const branch = localBranchOf(args, revision) ?? (isAtRevision ? tree.branch : undefined);
    const moves = !isAtRevision || tree.branch !== branch || tree.unfinished === true;
    if (
      !moves &&
      (tree.url === args.name || tree.url === written.name) &&
      !tree.submodulesBehind &&
      !(tree.edited && args.force_reset === true)
    )
      return right(`it is at ${short(tree.commit)}${tree.edited ? ', with local edits' : ''}`);
    const discards =
      args.force_reset === true || (moves && (args.force_reset !== false || args.force_checkout));
    if (tree.edited && moves && !discards)
      return cannot(
        `${target} has local edits. Commit or undo them, or set "force_reset: true" to drop them.`,
      );

    const commit = isAtRevision ? tree.commit : revision.commit;
    const wanted = {
      kind: 'repository',
      commit,
      branch,
      url: args.name,
      edited: tree.edited && !discards,
      submodulesBehind: false,
    } as const;
    const update = updateCommand({ ...args, branch }, revision, discards);
    return change({
      todo: `check out ${short(commit)}`,
      done: `checked out ${short(commit)}`,
      changes: differences(tree, wanted),
      operations: [...(tree.kind === 'absent' ? await targetOperations(args, host) : []), update],
      async after(now, results) {
        const last = results.at(-1);
        if (last?.status !== 'done') {
          const left = await workTreeOf(args, now).catch(() => tree);
          return failed(
            withoutCredentials(`Could not update ${target}: ${failureOf(results) ?? ''}`),
            differences(tree, left),
          );
        }
        // Use the commit that was really fetched, since the remote branch may have moved after the check.
        const fetched = last.output?.stdout.trim().split('\n').at(-1);
        const found = await workTreeOf(args, now);
        const changes = differences(tree, found);
        if (found.commit === fetched && !found.submodulesBehind)
          return succeeded(`checked out ${short(fetched)}`, changes);
        return failed(
          `checked out ${short(fetched)}, but ${target} or a submodule is not at its commit`,
          changes,
        );
      },
    });
  },
});
