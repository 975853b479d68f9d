import type { AccountEdit } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { change, type Change, type Changes } from '../../api/verdict.js';

/** One respect in which an account is not as wanted, and the edits that mend it. */
export interface Difference {
  readonly changes: Changes;
  readonly edits: readonly AccountEdit[];
  /** To do after the edits. */
  readonly operations?: readonly Operation[];
}

export const NO_DIFFERENCE: Difference = { changes: {}, edits: [] };

/** Nothing if there is no difference. `creates` names what is new, such as "the user". */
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
