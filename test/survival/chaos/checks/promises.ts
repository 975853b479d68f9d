// The promises of docs/reliability.md.
import { createHash } from 'node:crypto';
import type { Run } from '../trial.js';
import type { Check } from './compare.js';
import { changedBy, differences, isTemporary, isWithin, logOf, noticesOf, partAt } from './compare.js';
import { runsSinceFault, shown, starts, startsIn, writtenPart } from './compare.js';

export const promises: Record<string, Check> = {
  *'a command runs to its end'({ tree, runs }) {
    for (const { label, after } of runs)
      for (const { log } of tree.commands)
        if (logOf(after, log).length !== 2 * starts(after, log))
          yield `${log} has not ended after the ${label}`;
  },

  *'a command starts at most once'({ tree, runs, repair }) {
    for (const { log, guarded } of tree.commands) {
      for (const run of runs) if (startsIn(run, log) > 1) yield `${log} started twice in the ${run.label}`;
      const total = starts(repair.after, log);
      if (guarded && total !== 1) yield `${log} has a guard, and started ${total} times`;
    }
  },

  *'a file has its old content or its new'(trial) {
    const { reference, tree } = trial;
    for (const run of runsSinceFault(trial))
      for (const host of tree.hosts)
        for (const [path, entry] of Object.entries(run.after[host].files)) {
          const part = partAt(trial, host, path);
          if (!entry.hash || !part || isTemporary(path)) continue;
          if (part === writtenPart(trial) || isWithin(path, part.byCommand)) continue;
          const whole = [reference.before, reference.after].map((each) => each[host].files[path]?.hash);
          if (part.between) whole.push(createHash('md5').update(part.between).digest('hex'));
          if (!whole.includes(entry.hash)) yield `${host}:${path} has neither after the ${run.label}`;
        }
  },

  *'a file that is replaced is never missing'(trial) {
    const { before, after } = trial.reference;
    for (const run of runsSinceFault(trial))
      for (const host of trial.tree.hosts)
        for (const [path, { hash }] of Object.entries(before[host].files))
          if (hash && after[host].files[path]?.hash && !run.after[host].files[path])
            yield `${host}:${path} is gone after the ${run.label}`;
  },

  *'a new tree gets its name only when it is whole'({ tree, reference, faulty }) {
    for (const { on, makes } of tree.parts.filter((part) => faulty.after[part.on].files[part.makes]))
      for (const path of differences(faulty.after[on].files, reference.after[on].files, [makes]))
        yield `${on}:${makes} exists, but ${path} is ${shown(faulty.after[on].files[path])}`;
  },

  *'nothing else is changed or lost'(trial) {
    const written = writtenPart(trial);
    for (const run of runsSinceFault(trial)) {
      for (const host of trial.tree.hosts)
        for (const path of differences(run.before[host].files, run.after[host].files))
          if (!partAt(trial, host, path)) yield `the ${run.label} changed ${host}:${path}`;
      if (written && !run.after[written.on].theirs.includes(written.contested.path))
        yield `the other writer's line is not in ${written.contested.path} after the ${run.label}`;
    }
  },

  *'a reaction is not lost'(trial) {
    const runs = runsSinceFault(trial);
    for (const { id, trigger, origins, log } of trial.tree.commands) {
      const part = trial.tree.parts.find(
        (each) => each.ids.includes(trigger) && each.origins.includes(origins[0]),
      );
      if (!part || part === writtenPart(trial)) continue;
      for (const [index, run] of runs.entries()) {
        if (changedBy(run, part).length === 0) continue;
        // Rollback does not react across hosts, and must say so.
        const isNamed = noticesOf(run, part.on).some((notice) => notice.startsWith(`Cannot restart ${id} `));
        if (isNamed && part.origins.some((origin) => origin !== part.on)) continue;
        // Only a run that fails may leave the reaction to a later one.
        const chances = run.code === 0 ? [run] : runs.slice(index);
        if (chances.every((each) => startsIn(each, log) === 0))
          yield `${log} has not run, though the ${run.label} changed ${part.on}:${part.dir}`;
      }
    }
  },

  *'only one run at a time changes a host'({ struck, tree, part: { on }, faulty }) {
    const { rivalStatus = 'locked' } = struck['second apply'] ?? {};
    if (rivalStatus !== 'locked')
      yield `a second apply found ${on} ${rivalStatus} while the first had the lock`;
    if (!struck['unlock']) return;
    // Delegated steps take no lock, and a command that has started finishes.
    for (const { roots, byCommand } of tree.parts.filter(
      (part) => part.on === on && `${part.origins}` === on,
    ))
      for (const path of differences(struck['unlock'].filesAtUnlock, faulty.after[on].files, roots))
        if (!isWithin(path, byCommand)) yield `${on}:${path} changed after the run had lost its lock`;
  },

  *'the next apply makes the hosts as if there had been no fault'(trial) {
    const { repair, reference, tree } = trial;
    if (repair.code !== 0) yield `it exits ${repair.code}`;
    for (const host of tree.hosts) {
      const [found, right] = [repair.after[host].files, reference.after[host].files];
      for (const path of differences(found, right))
        if (!writtenPart(trial) || partAt(trial, host, path) !== writtenPart(trial))
          yield `${host}:${path} is ${shown(found[path])}, not ${shown(right[path])}`;
    }
  },

  *'the record has what tssh created, and nothing that it found'(trial) {
    const { repair, reference, tree } = trial;
    const createdOn = (host: string, { after }: Run) =>
      after[host].record
        .filter((line) => /^\w+ \{"format":1,"things"/.test(line))
        .flatMap((line) => JSON.parse(line.slice(line.indexOf(' '))).things)
        .filter(({ created, prunedBy }) => created && !prunedBy)
        .filter(({ key }) => !writtenPart(trial) || partAt(trial, host, key) !== writtenPart(trial))
        .map(({ kind, key }) => `${kind} ${key}`)
        .sort();
    for (const host of tree.targets) {
      const [found, right] = [createdOn(host, repair), createdOn(host, reference)];
      if (`${found}` !== `${right}`) yield `${host} has ${found.join(', ')}; not ${right.join(', ')}`;
    }
  },

  *'no lock, pending reaction, temporary file or process is left'({ runs, repair }) {
    for (const [host, { left, files }] of Object.entries(repair.after))
      for (const path of [...left, ...Object.keys(files).filter(isTemporary)]) yield `${host}:${path}`;
    for (const { label, after } of runs)
      for (const [host, { process }] of Object.entries(after))
        for (const line of process) yield `${host} runs ${line.split(' ')[1]} after the ${label}`;
  },
};
