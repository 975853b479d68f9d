// The verdicts that the functions for PostgreSQL, MySQL and RabbitMQ have in common.
import type { Json } from '../../../input/value.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { change, type Change, type Changes } from '../../api/verdict.js';

export type Properties = Readonly<Record<string, Json | undefined>>;

/** The wanted properties that differ from those found. One that is undefined is not managed. */
export const differences = (found: Properties | undefined, wanted: Properties): Changes =>
  Object.fromEntries(
    Object.entries(wanted).flatMap(([key, value]) =>
      value === undefined || value === found?.[key] ? [] : [[key, { old: found?.[key] ?? null, new: value }]],
    ),
  );

/** What a report shows of a password that changes. */
export const passwordChange = (hadOne: boolean, getsOne = true): Json => ({
  old: hadOne ? '(old password)' : null,
  new: getsOne ? '(new password)' : null,
});

export const creation = (noun: string, name: string, changes: Changes, run: RunCommand): Change =>
  change({
    todo: `create the ${noun} ${name}`,
    done: `created the ${noun} ${name}`,
    changes: { [noun]: { old: null, new: name }, ...changes },
    operations: [run],
  });

export function alteration(noun: string, name: string, changes: Changes, run: RunCommand): Change {
  const what = `${Object.keys(changes).join(', ')} of the ${noun} ${name}`;
  return change({ todo: `change ${what}`, done: `changed ${what}`, changes, operations: [run] });
}

export const dropping = (noun: string, name: string, run: RunCommand): Change =>
  change({
    todo: `drop the ${noun} ${name}`,
    done: `dropped the ${noun} ${name}`,
    changes: { [noun]: { old: name, new: null } },
    operations: [run],
  });

/** Grants and revokes privileges. `whose` ends the sentence, as in "on table orders for shop". */
export function privilegeChange(
  { grant = [], revoke = [] }: { readonly grant?: readonly string[]; readonly revoke?: readonly string[] },
  whose: string,
  run: RunCommand,
): Change {
  const sentence = (granting: string, revoking: string): string =>
    `${[
      grant.length > 0 && `${granting} ${grant.join(', ')}`,
      revoke.length > 0 && `${revoking} ${revoke.join(', ')}`,
    ]
      .filter(Boolean)
      .join(' and ')} ${whose}`;
  return change({
    todo: sentence('grant', 'revoke'),
    done: sentence('granted', 'revoked'),
    changes: Object.fromEntries<{ old: boolean; new: boolean }>([
      ...grant.map((name) => [name, { old: false, new: true }] as const),
      ...revoke.map((name) => [name, { old: true, new: false }] as const),
    ]),
    operations: [run],
  });
}
