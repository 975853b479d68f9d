import type { Problem } from '../source/problem.js';
import { UNKNOWN_TEXT } from '../template/unknown.js';
import type { Failure } from './events.js';
import { compilerFor, type Project } from './project.js';
import { failureFor } from './refusals.js';

export interface Validation {
  readonly version: 1;
  readonly error: Failure | null;
  readonly hosts: number;
  /** How many state files and sources were read. */
  readonly files: number;
  /** Some plans depend on facts, so only `compile` can tell that they are right. */
  readonly needsFacts: boolean;
  readonly problems: readonly Problem[];
}

/** Checks the tree for every host of the inventory, without connecting and without fetching a secret. */
export async function validate(
  project: Project,
  { states }: { readonly states?: readonly string[] } = {},
): Promise<Validation> {
  const { problems, files, needsFacts } = await project.secrets.withoutFetching(UNKNOWN_TEXT, () =>
    compilerFor(project, states).validate(),
  );
  const error = problems.length > 0 ? failureFor(problems) : null;
  return { version: 1, error, hosts: project.inventory.hosts.size, files, needsFacts, problems };
}
