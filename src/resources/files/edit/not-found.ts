import { z } from 'zod';
import { atMostOne } from '../../api/exclusive.js';
import { linesOf } from './lines.js';

export const notFoundArguments = {
  append_if_not_found: z.boolean().default(false).describe('If it is not found, add it at the end.'),
  prepend_if_not_found: z.boolean().default(false).describe('If it is not found, add it at the start.'),
};

/**
 * Returns a function that gives the index of the line before which missing text is added. Returns undefined
 * if the step does not add missing text.
 */
export function placeIfNotFound(args: {
  append_if_not_found: boolean;
  prepend_if_not_found: boolean;
}): ((text: string) => number) | undefined {
  const chosen = atMostOne(args, ['append_if_not_found', 'prepend_if_not_found']);
  return chosen && ((text) => (chosen === 'append_if_not_found' ? linesOf(text).length : 0));
}
