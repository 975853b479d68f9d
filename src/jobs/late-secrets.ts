// A value can become a secret after a step has shown it, as when a later step reads it with `secret: true`.
import { readFileSync } from 'node:fs';
import type { RunEvent } from '../engine/events/events.js';
import { hasResult, masked } from '../engine/events/masking.js';
import { replaceFile } from '../input/replace-file.js';
import type { Masker } from '../secrets/index.js';

/** Masks the comments and changes in a closed record again. The rest stays, because rollback and retry go by it. */
export function maskRecordAgain(path: string, secrets: Masker): void {
  const lines = readFileSync(path, 'utf8').split('\n');
  const safe = lines.map((line, index) => {
    // The last line is empty, or was cut short by a full disk.
    if (index === lines.length - 1 || !secrets.holdsSecret(line)) return line;
    const event = JSON.parse(line) as RunEvent;
    if (!hasResult(event)) return line;
    const { comment, changes } = event.step;
    return JSON.stringify({ ...event, step: { ...event.step, ...masked(secrets, { comment, changes }) } });
  });
  if (safe.some((line, index) => line !== lines[index])) replaceFile(path, safe.join('\n'), 0o600);
}
