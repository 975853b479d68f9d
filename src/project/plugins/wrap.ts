import { z } from 'zod';
import type { Host } from '../../platform/api/host.js';
import { HostError } from '../../platform/api/probe.js';
import { ArgumentError, type StateDefinition } from '../../resources/api/state.js';
import type { Change, Outcome, Verdict } from '../../resources/api/verdict.js';
import { InputError } from '../../input/problem.js';
import type { TemplateHelper } from '../../template/index.js';
import { isFatal } from '../../platform/session/errors.js';
import { blame, type PluginFile } from './blame.js';
import { asOutcome, asVerdict } from './verdicts.js';

/** The same function, whose every mistake fails its step, or refuses the tree, with the name of its file. */
export function guardState(definition: StateDefinition, file: PluginFile): StateDefinition {
  async function guarded<Answer extends Verdict | Outcome>(
    call: () => unknown,
    read: (answer: unknown) => Answer,
    host: Host,
  ): Promise<Answer> {
    try {
      const answer = read(await call());
      return answer.kind === 'change' ? { ...answer, ...guardChange(answer, host) } : answer;
    } catch (error) {
      throw isFatal(error) || error instanceof HostError ? error : new Error(blame(error, file));
    }
  }

  function guardChange(change: Change, host: Host): Pick<Change, 'after'> {
    for (const operation of change.operations) {
      const paths = ['path', 'to'].flatMap(
        (key) => (Reflect.get(operation, key) as string | undefined) ?? [],
      );
      const relative = paths.find((path) => !host.paths.isAbsolute(path));
      if (relative !== undefined) throw new Error(`an operation needs an absolute path, not "${relative}"`);
    }
    if (!change.after) return {};
    return { after: (later, results) => guarded(() => change.after?.(later, results), asOutcome, later) };
  }

  const guardedState: StateDefinition = {
    ...definition,
    check: (args, host) => guarded(() => definition.check(args, host), asVerdict, host),
  };
  if (definition.react)
    guardedState.react = (args, host) => guarded(() => definition.react?.(args, host), asVerdict, host);
  if (definition.prepare) {
    guardedState.prepare = async (args, tree) => {
      try {
        return await definition.prepare?.(args, tree);
      } catch (error) {
        if (error instanceof ArgumentError || error instanceof InputError) throw error;
        throw new InputError('states', { message: `${definition.name} met an error: ${blame(error, file)}` });
      }
    };
  }
  return guardedState;
}

const JSON_VALUE = z.json();

export function guardHelper(helper: TemplateHelper, file: PluginFile): TemplateHelper {
  return (...args) => {
    try {
      const result: unknown = helper(...args);
      // A promise that is refused here must not end the process when it rejects.
      if (result instanceof Promise) result.catch(() => undefined);
      const { data, success } = JSON_VALUE.safeParse(result);
      if (success) return data;
      throw new Error('a helper must return text, a number, a boolean, null, a list or a map, and not wait');
    } catch (error) {
      throw new Error(blame(error, file));
    }
  };
}
