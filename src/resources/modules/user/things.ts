// Both user.present and group.present set memberships, so each names them as the user's and as the group's.
import type { Thing } from '../../api/things.js';

/** The other side of each membership, and whether it is wanted. Undefined leaves that one open. */
type Wanted = readonly (readonly [name: string, isMember: boolean | undefined])[];

const KINDS = { user: 'groups of the user', group: 'members of the group' };

/** The things of one user's groups, or of one group's members. With `exclusive`, it is to have no others. */
export function membershipThings(
  side: 'user' | 'group',
  name: string,
  wanted: Wanted,
  exclusive: boolean,
): Thing[] {
  if (wanted.length === 0 && !exclusive) return [];
  const otherSide = side === 'user' ? 'group' : 'user';
  const wants = Object.fromEntries(wanted.map(([other, isMember]) => [`${otherSide} ${other}`, isMember]));
  return [
    { kind: KINDS[side], key: name, wants, exclusive },
    ...wanted.map(([other, isMember]) => ({
      kind: KINDS[otherSide],
      key: other,
      wants: { [`${side} ${name}`]: isMember },
    })),
  ];
}
