// What tssh says must be what happened.
import { FAULTS } from '../faults.js';
import { SECRET_CORES } from '../generators/part.js';
import { changedBy, type Check, differences, startsIn, stepsOf, writtenPart } from './compare.js';

/** A delegated step says this only if its session never opened. */
const CUT_DELEGATE_LOGIN = /^on \w+: not run: /;

const resultsOf = (run, origins: string[], ids: string[]) =>
  origins.flatMap((origin) => stepsOf(run, origin)).filter(({ id }) => ids.includes(id));

const statusesOf = (run, host: string) => stepsOf(run, host).map(({ id, status }) => `${id}: ${status}`);

export const reports: Record<string, Check> = {
  // Without this, a mistake in a generator would leave the other checks with nothing to check.
  *'the tree applies, and each part changes something'({ reference, tree }) {
    if (reference.code !== 0) yield `it exits ${reference.code}`;
    for (const part of tree.parts)
      if (changedBy(reference, part).length === 0) yield `${part.dir} is unchanged`;
  },

  *"a step's status is true"(trial) {
    const { tree, reference, faulty, repair } = trial;
    for (const run of [reference, faulty, repair].filter(({ report }) => report)) {
      for (const part of tree.parts.filter((each) => each !== writtenPart(trial))) {
        // After a failure, a removal keeps its thing and says so.
        const results = resultsOf(run, part.origins, part.ids).filter(
          ({ comment }) => !/^kept: .* (failed|was skipped)$/.test(comment),
        );
        const statuses = results.map(({ status }) => status);
        const said = `${part.on}:${part.dir} is "${statuses}" in the ${run.label}`;
        if (changedBy(run, part).length > 0 && !statuses.some((each) => ['changed', 'failed'].includes(each)))
          yield `${said}, which changed it`;
        const hasSucceeded =
          statuses.length >= part.ids.length && statuses.every((each) => ['ok', 'changed'].includes(each));
        const wrong = differences(run.after[part.on].files, reference.after[part.on].files, part.roots);
        // A removal rightly leaves a mount point, and with it what the mount covers.
        const isCovered = run === faulty && trial.struck['mount inside a tree'] && part === trial.part;
        if (hasSucceeded && wrong.length > 0 && !isCovered) yield `${said}, but ${wrong[0]} is not right`;
      }
      for (const { id, origins, log } of tree.commands) {
        const statuses = resultsOf(run, origins, [id, `listener_${id}`]).map(({ status }) => status);
        if (!statuses.includes('failed') && statuses.includes('changed') !== startsIn(run, log) > 0)
          yield `${log} is "${statuses}" in the ${run.label}, where it started ${startsIn(run, log)} times`;
      }
    }
  },

  *'a run outlasts a lost connection or shell, a rival and its own removal'({
    faults,
    byte,
    tree,
    reference,
    faulty,
  }) {
    if (byte.inLogin || !faults.every(({ name }) => FAULTS[name].isSurvived)) return;
    // The byte can also fall into a delegate's login, which comes later than the host's own.
    const comments = tree.targets.flatMap((host) => stepsOf(faulty, host)).map(({ comment }) => comment);
    if (comments.some((comment) => CUT_DELEGATE_LOGIN.test(comment))) return;
    if (faulty.code !== 0) yield `it exits ${faulty.code}`;
    for (const host of tree.targets) {
      const [found, right] = [statusesOf(faulty, host), statusesOf(reference, host)];
      if (`${found}` !== `${right}`) yield `${host} reports ${found.join(', ')}`;
    }
  },

  *'plan foretells apply'({ foretold, runs, tree }) {
    const applied = runs[runs.indexOf(foretold) + 1];
    for (const host of tree.hosts) {
      const state = (snapshots) => JSON.stringify(snapshots[host]);
      if (state(foretold.before) !== state(foretold.after)) yield `the plan changed ${host}`;
      const [planned, done] = [stepsOf(foretold, host), stepsOf(applied, host)];
      for (const id of new Set([...planned, ...done].map((step) => step.id))) {
        const [said, was] = [planned, done].map((steps) => steps.find((step) => step.id === id));
        const outcome = (step) => JSON.stringify([step?.status ?? 'no such step', step?.changes.diff]);
        if (!said?.uncertain && outcome(said) !== outcome(was))
          yield `${host}, ${id}: planned ${outcome(said)}, but the ${applied.label} had ${outcome(was)}`;
      }
    }
  },

  *'no secret is shown or recorded'({ runs }) {
    for (const { label, texts, after } of runs) {
      const records = Object.entries(after).map(([host, { record }]) => [
        `state folder of ${host}`,
        record.join('\n'),
      ]);
      for (const [where, text] of [...Object.entries(texts), ...records])
        for (const [which, core] of Object.entries(SECRET_CORES))
          if (text.includes(core)) yield `the ${which} secret is in the ${where}, after the ${label}`;
    }
  },
};
