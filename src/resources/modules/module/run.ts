import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import {
  failed,
  right,
  succeeded,
  type Change,
  type Changes,
  type Outcome,
  type Verdict,
} from '../../api/verdict.js';
import { callsOf, moduleSchema, type BoundCall } from './arguments.js';

/** The comments and changes of the step's earlier calls. */
interface SoFar {
  readonly comments: readonly string[];
  readonly changes: Changes;
}

/** Runs the calls in order. Each is checked only after the previous one has run, so that it sees its effects. */
async function perform(calls: readonly BoundCall[], host: Host, soFar: SoFar): Promise<Verdict> {
  const [first, ...rest] = calls;
  if (!first) return right(soFar.comments.join('; '));
  const verdict = await first.call.verdict(first.subject, first.parameters, host);
  if (verdict.kind === 'cannot') return verdict;
  if (verdict.kind === 'right')
    return perform(rest, host, { ...soFar, comments: [...soFar.comments, verdict.because] });
  return {
    ...verdict,
    todo: rest.length > 0 ? `${verdict.todo}, and go on with the other calls` : verdict.todo,
    coversReaction: true,
    async after(now, results): Promise<Outcome | Change> {
      const outcome = await verdict.after?.(now, results);
      if (outcome?.kind !== 'outcome') throw new Error('A call must judge itself.');
      const next = {
        comments: [...soFar.comments, outcome.comment],
        changes: { ...soFar.changes, ...outcome.changes },
      };
      if (!outcome.succeeded) return failed(next.comments.join('; '), next.changes);
      const further = await perform(rest, now, next);
      if (further.kind === 'change') return further;
      return further.kind === 'right'
        ? succeeded(further.because, next.changes)
        : failed([...next.comments, further.because].join('; '), next.changes);
    },
  };
}

const run = (calls: readonly BoundCall[], host: Host): Promise<Verdict> =>
  perform(calls, host, { comments: [], changes: {} });

export const moduleRun = defineState({
  name: 'module.run',
  summary: "Calls one of the Salt functions below, in Salt's old syntax or its new.",
  example: 'restart the proxy:\n  module.run:\n    - service.restart:\n        - name: nginx\n',
  platforms: ['posix'],
  effects: 'commands',
  makesCalls: true,
  owns: ownsNothing,
  schema: moduleSchema,
  prepare: callsOf,
  check: run,
  react: run,
});

export const moduleWait = defineState({
  name: 'module.wait',
  summary: 'As `module.run`, but only when a step that it names in `watch` or `listen` has changed.',
  example:
    '/etc/systemd/system/app.service:\n  file.managed:\n    - contents: "[Service]"\n\nservice.systemctl_reload:\n  module.wait:\n    - watch: [{ file: /etc/systemd/system/app.service }]\n',
  platforms: ['posix'],
  effects: 'commands',
  makesCalls: true,
  owns: ownsNothing,
  schema: moduleSchema,
  prepare: callsOf,
  check: () => Promise.resolve(right('nothing that it watches has changed')),
  react: run,
});
