import { posix } from 'node:path';
import { z } from 'zod';
import { absolutePath, accountName, oneLine } from '../../api/arguments.js';

const refName = z
  .string()
  .regex(/^(?!.*\.\.)[^-+\s:~^?*[\\\p{Cc}][^\s:~^?*[\\\p{Cc}]*$/u, 'must be a name that git allows');
const flag = z.boolean().default(false);

export const gitSchema = z.strictObject({
  name: oneLine
    .regex(/^(?:\/|\w[^\s/]*:)/, "must be a repository's URL or absolute path")
    .describe('The repository, as the host reaches it.'),
  target: absolutePath
    .refine((path) => /[^/.]/.test(posix.normalize(path)), 'must not be the root')
    .describe('The work tree.'),
  rev: refName.default('HEAD').describe("A branch, tag or commit. `HEAD` is the remote's default branch."),
  branch: refName
    .optional()
    .describe("The local branch. Without it, the remote's name, or none for a tag or commit."),
  remote: refName.default('origin').describe("The remote's local name."),
  user: accountName.optional().describe('The user who runs git, and owns the work tree.'),
  depth: z.int().min(1).optional().describe('Fetch only this many commits.'),
  fetch_tags: z.boolean().default(true).describe('Fetch all tags too, unless `depth` is given.'),
  submodules: flag.describe('Check out its submodules.'),
  force_fetch: flag.describe(
    'Follow a branch whose history the remote has rewritten, or a tag that it has moved.',
  ),
  force_reset: z
    .union([z.boolean(), z.literal('remote-changes')])
    .default(false)
    .describe(
      'Drop local commits and edits, and follow rewritten history. `remote-changes`: only along with an update.',
    ),
  force_checkout: flag.describe(
    'Drop local edits, and untracked or ignored files that are in the way, for an update.',
  ),
  force_clone: flag.describe('Empty a `target` that holds files but no repository.'),
  identity: z
    .union([absolutePath, z.array(absolutePath)])
    .optional()
    .describe('A private SSH key on the host, or a list.'),
  https_user: oneLine.optional().describe('The user name for an HTTP remote.'),
  https_pass: oneLine.optional().describe('Its password or token.'),
});

export type GitArguments = z.output<typeof gitSchema> & {
  /** The only server that is given `https_user` and `https_pass`, as `https://host:port`. */
  readonly https_site?: string;
};
