// The argument `user`, with which a service function acts on that user's own systemd.
import type { User } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import { accountName } from '../../api/arguments.js';
import { cannot, change, right, type Change, type Verdict } from '../../api/verdict.js';

export const user = accountName
  .optional()
  .describe("Whose own systemd unit it is. Without it, the system's.");

type Method<Args> = (args: Args, host: Host) => Promise<Verdict>;

/** Without lingering, a user's manager runs only while the user is logged in, and does not start at boot. */
async function linger({ name }: User, host: Host): Promise<Change | undefined> {
  if (await host.exists(`/var/lib/systemd/linger/${name}`)) return undefined;
  const loginctl = (verb: string): { command: string[] } => ({
    command: ['loginctl', '--no-ask-password', verb, '--', name],
  });
  return change({
    todo: `let ${name} linger`,
    done: `let ${name} linger`,
    changes: { linger: { old: false, new: true } },
    operations: [{ kind: 'run', ...loginctl('enable-linger'), undo: loginctl('disable-linger') }],
  });
}

/**
 * Gives `method` a host whose service manager is that of the step's `user`. `wantsUp` says that the step wants the
 * service running or enabled, so the user must exist and linger.
 */
export const forUser =
  <Args extends { readonly user?: string }>(wantsUp: boolean, method: Method<Args>): Method<Args> =>
  async (args, host) => {
    if (args.user === undefined) return method(args, host);
    const account = await host.user(args.user);
    if (!account)
      return wantsUp
        ? cannot(`The host has no user "${args.user}". Create it in an earlier step.`)
        : right('the host has no such user');
    const viewOf = (each: Host): Host => ({ ...each, services: () => each.services(account) });
    const [verdict, first] = await Promise.all([
      method(args, viewOf(host)),
      wantsUp && linger(account, host),
    ]);
    if (verdict.kind !== 'change') return verdict.kind === 'right' && first ? first : verdict;
    const before = first || { changes: {}, operations: [] };
    const after = verdict.after?.bind(verdict);
    return {
      ...verdict,
      changes: { ...before.changes, ...verdict.changes },
      operations: [...before.operations, ...verdict.operations],
      ...(after && {
        async after(now, results) {
          const next = await after(viewOf(now), results);
          return results[0]?.status === 'done'
            ? { ...next, changes: { ...before.changes, ...next.changes } }
            : next;
        },
      }),
    };
  };
