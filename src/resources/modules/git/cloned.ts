import type { Host } from '../../../platform/api/host.js';
import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import { defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { gitSchema, type GitArguments } from './arguments.js';
import { checkedArguments, gitLatest } from './latest.js';
import { call, withCredentialsApart, withoutCredentials, workTreeOf } from './work-tree.js';

const hasBranch = async (args: GitArguments, branch: string, host: Host): Promise<boolean> =>
  (await host.inspect(call(args, ['has_branch'], { branch }))).exitCode === 0;

export const gitCloned = defineState({
  name: 'git.cloned',
  summary: 'A repository has been cloned. A clone that is there is not updated.',
  example:
    'https://git.example.org/tools.git:\n  git.cloned:\n    - target: /srv/tools\n    - branch: main\n',
  platforms: ['posix'],
  effects: 'files-and-commands',
  schema: gitSchema
    .pick({ name: true, target: true, user: true, identity: true, https_user: true, https_pass: true })
    .extend({ branch: gitSchema.shape.branch.describe('The branch that is checked out. Without it, any.') }),
  prepare: (args) =>
    checkedArguments(gitSchema.parse({ ...args, rev: args.branch && `refs/heads/${args.branch}` })),
  guardContext: ({ user }) => ({ runAs: user }),
  owns: ({ name, target, branch }) => [
    presentThing('path', target, undefined, { type: 'directory', repository: name, rev: branch }),
  ],
  async check(written, host) {
    const args = withCredentialsApart(written, host);
    const { target, branch } = args;
    const reading = workTreeOf(args, host);
    // A missing program or user is the clearer error.
    await Promise.all([
      requireProgram(host, 'git'),
      requirePlace(host, { runAs: args.user }),
      reading.catch(() => undefined),
    ]);
    const tree = await reading;
    if (tree.kind === 'foreign') return cannot(`${target} holds files but no repository. Move them away.`);

    const origin = withoutCredentials(tree.url ?? 'not set');
    const isFromElsewhere = tree.kind === 'repository' && origin !== withoutCredentials(args.name);
    const isWhole = tree.commit !== undefined && !tree.unfinished;
    if (isWhole && (branch ?? tree.branch) === tree.branch)
      return right(`it is cloned${isFromElsewhere ? `, but its origin is ${origin}` : ''}`);
    if (tree.edited) return cannot(`${target} has local edits. Commit or undo them first.`);
    if (isWhole && branch !== undefined && (await hasBranch(args, branch, host))) {
      return change({
        todo: `check out ${branch}`,
        done: `checked out ${branch}`,
        changes: { branch: { old: tree.branch ?? null, new: branch } },
        operations: [
          {
            kind: 'run',
            label: `git checkout ${branch} in ${target}`,
            ...call(args, ['switch_branch'], { branch }),
          },
        ],
      });
    }
    // A first clone that failed leaves a repository without commits, which may have any origin.
    if (isFromElsewhere && tree.commit !== undefined)
      return cannot(`The origin of ${target} is ${origin}. To change it, use git.latest.`);
    return gitLatest.check(written, host);
  },
});
