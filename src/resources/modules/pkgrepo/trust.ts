import { change, right, type Verdict } from '../../api/verdict.js';
import type { PublicKey } from './openpgp.js';

type Commands = (fingerprints: readonly string[]) => readonly (readonly string[])[];

/**
 * Imports `keys` into the manager's own keyring, unless all their ids are `known`. They are also imported when the
 * key `file` changes, because a renewed key has the same id.
 */
export function trusting(
  keys: readonly PublicKey[],
  known: readonly string[],
  file: Verdict,
  commands: Commands,
): Verdict {
  const fingerprints = keys.map(({ fingerprint }) => fingerprint);
  const areKnown = fingerprints.every((fingerprint) => known.some((id) => fingerprint.endsWith(id)));
  if (areKnown && file.kind === 'right') return right('the key is trusted');
  return change({
    todo: 'trust the key',
    done: 'trusted the key',
    changes: { key: { old: null, new: fingerprints.join(', ') } },
    operations: commands(fingerprints).map((command) => ({ kind: 'run', command, uninterruptible: true })),
  });
}
