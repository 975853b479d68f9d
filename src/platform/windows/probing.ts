import { HostError, type ProbeOutput, type Probe } from '../api/probe.js';

/** Returns a probe's fields, or throws if it failed. A call that fails sends the reason as the last field. */
export function fieldsOf({ status, fields }: ProbeOutput): readonly Buffer[] {
  if (status === 0) return fields;
  throw new HostError(fields.at(-1)?.toString().slice(0, 1000) ?? 'PowerShell gave no answer.');
}

/** A probe whose script sends `count` fields for each key. */
export function probeOf<Answer>(
  script: Probe['script'],
  read: (...fields: Buffer[]) => Answer,
  count = 1,
): Probe<Answer> {
  return {
    script,
    parse(printed, keys) {
      const fields = fieldsOf(printed);
      if (fields.length !== count * keys.length) throw new HostError('PowerShell left a query unanswered.');
      return keys.map((_, index) => read(...fields.slice(count * index, count * (index + 1))));
    },
  };
}

/** A script with one call for each key. */
export const eachKey =
  (callFor: (key: string) => string): Probe['script'] =>
  (keys) =>
    keys.map(callFor).join('\n');
