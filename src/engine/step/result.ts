import type { Changes } from '../../resources/api/verdict.js';
import type { StepResult } from '../events/events.js';

/** How a step ended. */
export type Conclusion = Pick<
  StepResult,
  'status' | 'comment' | 'changes' | 'operations' | 'uncertain' | 'ranOn'
>;

export const conclude = (
  status: Conclusion['status'],
  comment: string,
  changes: Changes = {},
): Conclusion => ({
  status,
  comment,
  changes,
});

/** One conclusion for two parts of a step: its own change and then its reaction. */
export function followedBy(first: Conclusion, second: Conclusion): Conclusion {
  if (first.status === 'ok') return second;
  if (second.status === 'ok') return first;
  const operations = [...(first.operations ?? []), ...(second.operations ?? [])];
  return {
    ...first,
    ...second,
    comment: `${first.comment}; ${second.comment}`,
    changes: { ...first.changes, ...second.changes },
    ...(operations.length > 0 && { operations }),
  };
}
