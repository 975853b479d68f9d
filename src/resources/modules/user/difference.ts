import type { AccountEdit } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { change, type Change, type Changes } from '../../api/verdict.js';

/** One way in which an account differs from the desired state, and the edits that fix it. */
export interface Difference {
  readonly changes: Changes;
  readonly edits: readonly AccountEdit[];
  /** Operations to run after the edits. */
  readonly operations?: readonly Operation[];
}

export const NO_DIFFERENCE: Difference = { changes: {}, edits: [] };

/** One change for all the differences, or undefined if there are none. `creates` names a new account: "the user". */
export async function accountChange(
  host: Host,
  differences: readonly Difference[],
  creates?: string,
): Promise<Change | undefined> {
  const changes = differences.reduce<Changes>((all, each) => ({ ...all, ...each.changes }), {});
  const what = Object.keys(changes).join(', ');
  if (what === '') return undefined;
  const commands = await host.accounts().operations(differences.flatMap(({ edits }) => edits));
  return change({
    todo: creates ? `create ${creates}` : `set ${what}`,
    done: creates ? `created ${creates}` : `set ${what}`,
    changes,
    operations: [...commands, ...differences.flatMap(({ operations = [] }) => operations)],
  });
}
