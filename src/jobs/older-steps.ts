import type { StepResult } from '../engine/events/events.js';
import type { StateRegistry } from '../resources/api/state.js';

const RESTART_KEYS = ['restarted', 'reloaded'];

/**
 * Fills in `began` and `outcomeUnknown` for a job record that was written without them. Such a record has only the
 * step's function and comment to go by.
 */
export function withOperations(step: StepResult, registry: StateRegistry): StepResult {
  if (step.began) return step;
  const { effects = 'commands' } = registry.get(step.function) ?? {};
  const keys = Object.keys(step.changes);
  const onlyRestarted = keys.length > 0 && keys.every((key) => RESTART_KEYS.includes(key));
  return {
    ...step,
    began: {
      ...(effects.startsWith('files') && !keys.includes('touched') && { files: true }),
      ...(effects.endsWith('commands') && !onlyRestarted && { commands: true }),
    },
    ...(step.comment.includes('outcome unknown') && { outcomeUnknown: true }),
  };
}
