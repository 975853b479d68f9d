import { AGING_FIELDS, type AccountEdit } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import type { UserArguments } from './arguments.js';
import { NO_DIFFERENCE, type Difference } from './difference.js';

/** The hashes that tssh verifies: SHA-crypt with under 100,000 rounds, so that a host cannot stall the controller. */
const VERIFIABLE = /^\$[56]\$(?:rounds=\d{1,5}\$)?[./\w]{0,16}\$[./\w]+$/;
const NO_PASSWORD = /^[!*]*$/;

/** The password hash to set, or undefined if the `present` one is fine. */
async function newHash(args: UserArguments, present: string | undefined): Promise<string | undefined> {
  const { password } = args;
  if (password === undefined) return args.empty_password && present !== '' ? '' : undefined;
  if (!args.enforce_password && present !== undefined && !NO_PASSWORD.test(present)) return undefined;
  if (!args.hash_password) return password === present ? undefined : password;
  const { encrypt, verify } = await import('unixcrypt');
  return present && VERIFIABLE.test(present) && verify(password, present) ? undefined : encrypt(password);
}

export async function credentialDifference(args: UserArguments, host: Host): Promise<Difference> {
  const { name } = args;
  const named = AGING_FIELDS.filter((field) => args[field] !== undefined);
  if (args.password === undefined && !args.empty_password && named.length === 0) return NO_DIFFERENCE;
  const present = await host.accounts().credentials(name);
  const hash = await newHash(args, present?.hash);
  // Setting a password resets the date of the last change, so `date` must then be set again.
  const stale = named.filter(
    (field) => args[field] !== present?.[field] || (field === 'date' && hash !== undefined),
  );
  const edits: AccountEdit[] = hash === undefined ? [] : [{ kind: 'set-password', name, hash }];
  if (stale.length > 0)
    edits.push({
      kind: 'set-aging',
      name,
      aging: Object.fromEntries(stale.map((field) => [field, args[field]])),
    });
  const moves = stale.map(
    (field) => [field, { old: present?.[field] ?? null, new: args[field] ?? null }] as const,
  );
  return {
    edits,
    changes: {
      ...(hash !== undefined && { password: { old: present && '(hidden)', new: hash && '(hidden)' } }),
      ...Object.fromEntries(moves),
    },
  };
}
