import { unescape } from 'node:querystring';
import type { Host } from '../../../platform/api/host.js';
import type { Command } from '../../../platform/api/operation.js';
import { REMOVING } from '../../../platform/posix/files/remove.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import { quoteAll } from '../../../platform/posix/quote.js';
import { HostError } from '../../../platform/api/probe.js';
import { listOf } from '../../api/arguments.js';
import type { GitArguments } from './arguments.js';
import functions from './work-tree.sh';

export interface WorkTree {
  readonly kind: 'absent' | 'empty' | 'foreign' | 'repository';
  readonly commit?: string;
  readonly branch?: string;
  readonly url?: string;
  readonly edited: boolean;
  readonly submodulesBehind: boolean;
  /** A checkout failed half way, so the files are not those of `commit`. */
  readonly unfinished?: boolean;
}

/** What `rev` resolves to on the remote. */
export interface Revision {
  /** The commit's hash. It is abbreviated if `rev` is an abbreviated hash. */
  readonly commit: string;
  /** The remote's ref. Undefined if `rev` is a commit hash. */
  readonly ref?: string;
}

export const withoutCredentials = (text: string): string => text.replace(/(?<=https?:\/\/)[^\s/]*@/gi, '');

/**
 * Moves secret credentials from the URL to `https_user` and `https_pass`. git passes a URL to its helper programs as
 * an argument, even one that it reads from its configuration.
 */
export function withCredentialsApart(args: GitArguments, host: Host): GitArguments {
  const [, scheme, user = '', password, server = '', path = ''] =
    /^(https?:\/\/)([^/:]*)(?::([^/]*))?@([^/]*)(.*)$/i.exec(args.name) ?? [];
  if (scheme === undefined || !host.holdsSecret(args.name)) return args;
  return {
    ...args,
    name: scheme + server + path,
    https_site: scheme + server,
    https_user: unescape(user),
    https_pass: password === undefined ? args.https_pass : unescape(password),
  };
}

/** Calls a function of work-tree.sh. */
export function call(
  args: GitArguments,
  words: readonly string[],
  settings: Readonly<Record<string, string | number | boolean | undefined>> = {},
): Command {
  const { name: url, target, remote, submodules, https_user, https_pass, https_site } = args;
  const keys = listOf(args.identity).flatMap((path) => ['-i', path]);
  const variables = Object.entries({
    url,
    target,
    remote,
    submodules,
    https_user,
    https_pass,
    https_site,
    ...settings,
  });
  const ssh = ['ssh', '-o', 'BatchMode=yes', '-o', 'IdentitiesOnly=yes', ...keys];
  return {
    command: `${words[0] === 'update' || words[0] === 'switch_branch' ? REMOVING : ''}\n${stripComments(functions)}\n${quoteAll(words)}`,
    starts: ['git', url],
    runAs: args.user,
    env: {
      ...Object.fromEntries(variables.map(([name, value]) => [name, value ? String(value) : ''])),
      ...(keys.length > 0 && { GIT_SSH_COMMAND: quoteAll(ssh) }),
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    },
  };
}

async function outputOf(host: Host, command: Command, failure: string): Promise<string[]> {
  const { exitCode, stdout, stderr } = await host.inspect(command);
  if (exitCode === 0) return stdout.split('\n');
  const said = stderr.trim().split('\n').slice(-12).join('\n') || `exit ${String(exitCode)}`;
  throw new HostError(withoutCredentials(`${failure}: ${said}`));
}

export async function workTreeOf(args: GitArguments, host: Host): Promise<WorkTree> {
  const lines = await outputOf(host, call(args, ['look']), `Cannot read ${args.target}`);
  const [kind, commit, head, url, edited, behind, unfinished] = lines.map((line) => line || undefined);
  return {
    kind: (['absent', 'empty', 'repository'] as const).find((each) => each === kind) ?? 'foreign',
    commit,
    branch: head?.replace(/^refs\/heads\//, ''),
    url,
    edited: edited !== undefined && unfinished === undefined,
    unfinished: unfinished !== undefined,
    submodulesBehind: behind !== undefined,
  };
}

export async function revisionOf(args: GitArguments, host: Host): Promise<Revision> {
  const { rev } = args;
  if (/^[\da-f]{40}$/i.test(rev)) return { commit: rev.toLowerCase() };
  if (host.lookingAhead) throw new HostError('The remote is asked only at its step.');
  const refs = rev === 'HEAD' || rev.startsWith('refs/') ? [rev] : [`refs/heads/${rev}`, `refs/tags/${rev}`];
  const patterns = refs.flatMap((ref) => [ref, `${ref}^{}`]);
  const lines = await outputOf(host, call(args, ['offered', ...patterns]), `Cannot reach ${args.name}`);
  const find = (name: string, pattern: RegExp): string | undefined =>
    lines.map((line) => pattern.exec(line)).find((match) => match?.[2] === name)?.[1];
  for (const ref of refs) {
    // An annotated tag has a hash of its own. `ls-remote` lists its commit as `TAG^{}`.
    const commit = find(`${ref}^{}`, /^([\da-f]+)\t(.*)$/) ?? find(ref, /^([\da-f]+)\t(.*)$/);
    if (commit) return { commit, ref: find(ref, /^ref: (refs\/heads\/\S+)\t(.*)$/) ?? ref };
  }
  if (/^[\da-f]{7,}$/i.test(rev)) return { commit: rev.toLowerCase() };
  throw new HostError(`${withoutCredentials(args.name)} has no branch or tag "${rev}".`);
}
