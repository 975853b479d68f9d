import { posix as paths } from 'node:path';
import type { RunCommand } from '../../api/operation.js';
import type { Terms } from '../../api/packages.js';
import { stripComments } from '../../shell/strip-comments.js';
import { quote, quoteAll } from '../quote.js';
import library from './transaction.sh';

export type Argv = readonly string[];

const LOCK_WAIT_MS = 300_000;

/** How one package manager wants to be run. See transaction.sh for the kinds of lock. */
export interface ManagerProfile {
  readonly kernelLocks?: readonly string[];
  readonly pidLocks?: readonly string[];
  readonly plainLocks?: readonly string[];
  /** Exit codes other than 0 that mean success. */
  readonly successCodes?: readonly number[];
  readonly env?: Readonly<Record<string, string>>;
  /** Shell functions that the steps may call. */
  readonly functions?: string;
}

export interface Transaction {
  /** Run in order, up to the first that fails. */
  readonly steps: readonly Argv[];
  /** Runs afterwards in any case. It is part of the same command, so a lost connection can't skip it. */
  readonly lastly?: Argv;
  /** The path of a file in which to record the exit code and the time. */
  readonly stamp?: string;
}

export const lockWaitSeconds = ({ lockWaitMs = LOCK_WAIT_MS }: Terms): number => Math.ceil(lockWaitMs / 1000);

/** Builds one command that runs the steps, each once the manager's locks are free. */
export function transaction(
  profile: ManagerProfile,
  terms: Terms,
  { steps, lastly, stamp }: Transaction,
): RunCommand {
  const { kernelLocks = [], pidLocks = [], plainLocks = [], successCodes = [] } = profile;
  const variables = {
    t_lock_timeout: [lockWaitSeconds(terms)],
    t_success_codes: [0, ...successCodes],
    t_kernel_locks: kernelLocks,
    t_pid_locks: pidLocks,
    t_plain_locks: plainLocks,
  };
  const call = (argv: Argv): string => `tssh_when_unlocked ${quoteAll(argv)}`;
  const lines = [
    ...Object.entries(variables).map(([name, words]) => `${name}=${quote(words.join(' '))}`),
    stripComments(library + (profile.functions ?? '')),
    steps.map(call).join(' && '),
    't_end=$?',
    ...(lastly ? [`t_waited=0; ${call(lastly)} || t_end=$?`] : []),
    ...(stamp ? [`mkdir -p ${paths.dirname(stamp)} && echo "$t_end $(date +%s)" >${stamp}`] : []),
    'exit "$t_end"',
  ];
  return {
    kind: 'run',
    command: lines.join('\n'),
    label: [steps.map(quoteAll).join(' && '), ...(lastly ? [quoteAll(lastly)] : [])].join('; '),
    env: { ...profile.env, LC_ALL: 'C' },
    cwd: '/',
    umask: 0o022,
    uninterruptible: true,
  };
}
