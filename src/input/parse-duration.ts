// This is separate from schema/duration.ts, so that the command line can be parsed without loading zod.
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Node's timers fire at once when asked to wait longer than about 24.8 days. */
const LONGEST_MS = 24 * 86_400_000;

/**
 * Parses a duration such as `5m` into milliseconds. A bare number is seconds. Returns undefined if invalid.
 */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?|\.\d+) ?(ms|s|m|h|d)?$/.exec(text.trim()) ?? [];
  const unitMs = UNIT_MS[unit];
  if (amount === undefined || unitMs === undefined) return undefined;
  const ms = Math.ceil(Number((Number(amount) * unitMs).toFixed(6)));
  return ms <= LONGEST_MS ? ms : undefined;
}
