import type { Trial } from '../trial.js';
import { promises } from './promises.js';
import { reports } from './reports.js';
import { rollback } from './rollback.js';

/** A line for each thing that is wrong, which begins with the name of the check. */
export const problemsOf = (trial: Trial) =>
  Object.entries({ ...reports, ...promises, ...rollback }).flatMap(([name, check]) =>
    [...check(trial)].map((problem) => `[${name}] ${problem}`),
  );
