import { FAULTS } from '../faults.js';
import {
  type Check,
  differences,
  isWithin,
  noticesOf,
  partAt,
  shown,
  stepsOf,
  writtenPart,
} from './compare.js';

export const rollback: Record<string, Check> = {
  *'rollback restores the hosts exactly, or names what it could not'(trial) {
    const { rollback: run, undone, tree, faults } = trial;
    const mayRefuse = undone.code !== 0 || faults.some(({ name }) => FAULTS[name].defeatsRollback);
    for (const host of tree.hosts) {
      const messages = [...noticesOf(run, host), run.report?.hosts?.[host]?.error?.message ?? ''];
      // The record of a killed job lacks the step that was running, so that step's command cannot be named.
      const warnsOfCommands = !undone.report && messages.some((message) => message.includes('more commands'));
      const failures = stepsOf(run, host).filter(({ status }) => ['failed', 'skipped'].includes(status));
      const [found, old] = [run.after[host].files, undone.before[host].files];
      const unrestored = differences(found, old);

      for (const path of unrestored) {
        const part = partAt(trial, host, path);
        const what = `${host}:${path} is ${shown(found[path])}, not ${shown(old[path])}`;
        const namesStep = messages.some((message) => part?.ids.some((id) => message.includes(`${id} (`)));
        const namesPath =
          failures.some(({ id, comment }) => isWithin(path, [id]) || comment.includes(path)) ||
          messages.some((message) => message.includes(path));
        // A directory that the job made stays while something is in it, and that is judged by itself.
        const holdsMore = !old[path] && unrestored.some((other) => other.startsWith(`${path}/`));
        // A "twin" is a second hard link that no step names. It shares its content with the path that is judged.
        const isTwin =
          path.endsWith('/twin') &&
          unrestored.some(
            (other) =>
              other !== path &&
              partAt(trial, host, other) === part &&
              shown(found[other]) === shown(found[path]),
          );
        if (holdsMore || isTwin || (part && part === writtenPart(trial))) continue;
        if (part && isWithin(path, part.byCommand) && (namesStep || warnsOfCommands)) continue;
        if (!namesPath) yield `${what}, and it is not named`;
        else if (!mayRefuse) yield `${what}, though nothing kept rollback from restoring it`;
        else if (run.code !== 1) yield `${what}, and rollback exits ${run.code}`;
      }
    }
  },
};
