// When a secret is replaced, the host's old value is a secret too, but no masker knows it.
import type { Json } from '../../input/value.js';
import { MASK, Masker, NO_DIFF } from '../../secrets/masker.js';
import type { StepResult } from './events.js';

/** An old value is also masked in the step's other text from this length. A shorter one would match by chance. */
const SHORTEST_QUOTED = 4;

const isList = (value: Json): value is readonly Json[] => Array.isArray(value);

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
}

/** Whether either side of an `{ old, new }` entry holds a secret. */
export const movesSecret = (secrets: Masker, move: Readonly<Record<string, Json>>): boolean =>
  textsIn([move['old'] ?? null, move['new'] ?? null]).some((text) => secrets.holdsSecret(text));

/**
 * Hides the `old` side of each change that involves a secret, there and in the step's comment and operations. It also
 * hides a whole diff that holds a secret: built-in functions mask theirs line by line, but a plugin may not.
 */
export function withoutOldSecrets(secrets: Masker, step: StepResult): StepResult {
  if (secrets.isIdle) return step;
  const hidden: string[] = [];
  const changes = mapEntries(step.changes, (key, value, parent) => {
    if (key === 'diff' && typeof value === 'string') return secrets.holdsSecret(value) ? NO_DIFF : value;
    if (key !== 'old' || value === null || !movesSecret(secrets, parent)) return undefined;
    hidden.push(...textsIn(value));
    return isList(value) ? value.map(() => MASK) : MASK;
  });
  if (hidden.length === 0) return { ...step, changes };

  const old = new Masker();
  for (const text of hidden) if (text.length >= SHORTEST_QUOTED) old.learn(text);
  // The known secrets go first, since masking an old value inside one would leave the rest of it unrecognised.
  const mask = (text: string): string => old.mask(secrets.mask(text));
  const operations = step.operations?.map(mask);
  return { ...step, changes, comment: mask(step.comment), ...(operations && { operations }) };
}

/** For the record of a run with `--show-secrets`, whose diffs may show old secrets that no masker knows. */
export function withoutDiffs(step: StepResult): StepResult {
  const changes = mapEntries(step.changes, (key, value) =>
    key === 'diff' && typeof value === 'string' ? 'Not recorded: the run showed secrets' : undefined,
  );
  return { ...step, changes };
}

type Entries = StepResult['changes'];

/** Copies `entries`, with each entry at any depth replaced by what `replace` returns, unless that is undefined. */
function mapEntries(
  entries: Entries,
  replace: (key: string, value: Json, parent: Entries) => Json | undefined,
): Entries {
  const within = (value: Json): Json => {
    if (value === null || typeof value !== 'object') return value;
    return isList(value) ? value.map(within) : mapEntries(value, replace);
  };
  return Object.fromEntries(
    Object.entries(entries).map(([key, value]) => [key, replace(key, value, entries) ?? within(value)]),
  );
}
