import { z } from 'zod';
import { parseDuration } from '../parse-duration.js';

export { parseDuration };

/** The schema of a duration such as `5m`. Its output is milliseconds. */
export const duration = z.union([z.string(), z.number()]).transform((written, context): number => {
  const ms = parseDuration(String(written));
  if (ms !== undefined) return ms;
  context.addIssue(`must be a duration such as 500ms, 60s, 5m or 2h (24d at most), not "${written}"`);
  return z.NEVER;
});
