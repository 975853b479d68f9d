import { z } from 'zod';
import type { Located } from '../../../platform/api/files.js';
import type { Attributes, FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';

export const makedirs = z.boolean().default(false).describe('Create the missing directories above it.');

/**
 * Returns the operations that create a path's missing parents. Throws if any is missing and not `allowed`.
 */
export function parentOperations(
  located: Located,
  allowed: boolean,
  attributes: Attributes,
): FileOperation[] {
  const { blockedBy, missingParents } = located;
  if (blockedBy !== undefined) throw new HostError(`${blockedBy} is not a directory.`);
  const parent = missingParents.at(-1);
  if (parent !== undefined && !allowed) {
    throw new HostError(`The directory ${parent} does not exist. Create it first, or set "makedirs: true".`);
  }
  return missingParents.map((path) => ({ kind: 'make-directory', path, ...attributes, basedOn: null }));
}
