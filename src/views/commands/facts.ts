import type { HostOutcome } from '../../engine/events/events.js';
import type { Facts } from '../../platform/api/facts.js';
import { groupedSections } from '../host-groups.js';
import type { Line } from '../text/line.js';
import { fields, inline } from '../text/value.js';

interface HostFacts extends HostOutcome {
  readonly facts: Facts | null;
}

export function factsLines(hosts: Readonly<Record<string, HostFacts>>): Line[] {
  return groupedSections(
    Object.entries(hosts).map(([host, { status, error, facts }]) => ({
      host,
      status,
      error,
      note: [],
      body: fields(
        Object.entries(facts ?? {})
          .sort(([a], [b]) => a.localeCompare(b, 'en'))
          .map(([name, value]) => [name, [inline(value)]]),
      ),
    })),
  );
}
