import type { Migration, Unsupported } from '../../compile/index.js';
import { InputError, type Problem } from '../../input/problem.js';
import { UNKNOWN_TEXT } from '../../template/unknown.js';
import { outlineSource } from '../cross-host/outlines.js';
import { makeSchedule } from '../cross-host/schedule.js';
import type { Failure } from '../events/events.js';
import { readFactsFile } from '../../project/facts-file.js';
import { compilerFor, type Project } from '../../project/open.js';
import { failureFor } from './compile-errors.js';

export interface Validation {
  readonly version: 1;
  readonly error: Failure | null;
  readonly hosts: number;
  /** How many state files and sources were read. */
  readonly files: number;
  /** Some plans depend on facts, so only `compile` can tell that they are right. */
  readonly needsFacts: boolean;
  readonly problems: readonly Problem[];
  /** What a Salt tree uses and tssh lacks. What some host needs of it counts as one of the problems. */
  readonly unsupported: readonly Unsupported[];
  /** Only for a tree that has Salt's files. */
  readonly migration?: Migration;
  readonly warnings: readonly Problem[];
}

/** Checks the tree for every host of the inventory, without connecting and without fetching a secret. */
export async function validate(
  project: Project,
  { states, factsFile }: { readonly states?: readonly string[]; readonly factsFile?: string } = {},
): Promise<Validation> {
  const facts = factsFile === undefined ? undefined : readFactsFile(factsFile, project.cwd);
  const validated = await project.secrets.withoutFetching(UNKNOWN_TEXT, async () => {
    const compiler = compilerFor(project, states);
    const { mayWait, ...found } = await compiler.validate(facts);
    const { inventory } = project;
    const acrossHosts = await makeSchedule({
      hosts: [...inventory.hosts.values()],
      mayWait,
      outlinesOf: outlineSource(compiler, inventory),
      topOutlinesOf: states && outlineSource(compilerFor(project, undefined), inventory),
    }).then(
      () => [],
      (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        return error.problems;
      },
    );
    return { ...found, problems: [...found.problems, ...acrossHosts] };
  });
  const unsupported = validated.unsupported.filter(({ isReached }) => isReached);
  const summary = { message: 'the tree uses what tssh does not support. The list gives each use.' };
  const problems = [...validated.problems, ...(unsupported.length > 0 ? [summary] : [])];
  const error =
    problems.length > 0 ? failureFor([...validated.problems, ...unsupported.map(gapProblem)]) : null;
  return { version: 1, error, hosts: project.inventory.hosts.size, ...validated, problems };
}

function gapProblem({ kind, name, count, places }: Unsupported): Problem {
  const where = places.map(({ file, line }) => `${file}:${line}`).join(', ');
  return {
    message: `the ${kind} "${name}" is not supported. ${count === 1 ? '1 use' : `${count} uses`}: ${where}`,
  };
}
