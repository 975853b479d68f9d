import { z } from 'zod';
import type { Host } from '../../platform/api/host.js';
import { pathsOf, type Operation } from '../../platform/api/operation.js';
import { HostError } from '../../platform/api/probe.js';
import { ArgumentError, type StateDefinition } from '../../resources/api/state.js';
import type { Thing } from '../../resources/api/things.js';
import type { Change, Outcome, Verdict } from '../../resources/api/verdict.js';
import { InputError } from '../../input/problem.js';
import type { TemplateHelper } from '../../template/index.js';
import { isFatal } from '../../platform/session/errors.js';
import { describeError, type PluginFile } from './error-location.js';
import {
  asBoolean,
  asChange,
  asCommandContext,
  asOptionalText,
  asOutcome,
  asPaths,
  asThings,
  asVerdict,
} from './verdicts.js';

/**
 * Wraps each method of a plugin's state function so that its result is validated, and so that an error names the
 * plugin's file and line. A plugin's mistake then fails one step, or the compilation, and never the whole run.
 */
export function wrapState(definition: StateDefinition, file: PluginFile): StateDefinition {
  const located = (error: unknown): unknown =>
    isFatal(error) || error instanceof HostError ? error : new Error(describeError(error, file));

  async function validated<Result>(call: () => unknown, read: (result: unknown) => Result): Promise<Result> {
    try {
      return read(await call());
    } catch (error) {
      throw located(error);
    }
  }

  /** Checks the operations of a change, and wraps its `after`, which may return a further change. */
  function wrapChange<Result extends Verdict | Outcome>(result: Result, host: Host): Result {
    if (result.kind !== 'change') return result;
    for (const operation of result.operations) refuseInvalid(operation, definition, host);
    if (!result.after) return result;
    const after: Change['after'] = (now, results) =>
      validated(
        () => result.after?.(now, results),
        (next) => wrapChange(asOutcome(next), now),
      );
    return { ...result, after };
  }

  const verdictOf = (call: () => unknown, host: Host): Promise<Verdict> =>
    validated(call, (result) => wrapChange(asVerdict(result), host));

  const { pruning } = definition;
  const wrapped: StateDefinition = {
    ...definition,
    pruning: pruning && {
      ...pruning,
      keeps: (...given) => validated(() => pruning.keeps?.(...given), asOptionalText),
      fingerprint: (...given) => validated(() => pruning.fingerprint?.(...given), asOptionalText),
      check: (args, host, context) =>
        verdictOf(
          () => (pruning.check ? pruning.check(args, host, context) : definition.check(args, host)),
          host,
        ),
    },
    check: (args, host) => verdictOf(() => definition.check(args, host), host),
  };
  if (definition.react) wrapped.react = (args, host) => verdictOf(() => definition.react?.(args, host), host);
  if (definition.owns) {
    wrapped.owns = (args) => {
      try {
        return asThings(definition.owns?.(args)).map(({ paths, exists, ...thing }): Thing => ({
          ...thing,
          ...(paths && { paths: (host, cleaned) => validated(() => paths(host, cleaned), asPaths) }),
          ...(exists && { exists: (host) => validated(() => exists(host), asBoolean) }),
        }));
      } catch (error) {
        throw new InputError('states', {
          message: `${definition.name} met an error: ${describeError(error, file)}`,
        });
      }
    };
  }
  if (definition.manages)
    wrapped.manages = (args, host, cleaned) =>
      validated(() => definition.manages?.(args, host, cleaned), asPaths);
  if (definition.join) {
    wrapped.join = (steps, host) =>
      validated(
        () => definition.join?.(steps, host),
        (result) => (result === undefined ? undefined : wrapChange(asChange(result), host)),
      );
  }
  if (definition.guardContext) {
    wrapped.guardContext = (args) => {
      try {
        return asCommandContext(definition.guardContext?.(args));
      } catch (error) {
        throw located(error);
      }
    };
  }
  if (definition.prepare) {
    wrapped.prepare = async (args, tree) => {
      try {
        return await definition.prepare?.(args, tree);
      } catch (error) {
        if (error instanceof ArgumentError || error instanceof InputError) throw error;
        throw new InputError('states', {
          message: `${definition.name} met an error: ${describeError(error, file)}`,
        });
      }
    };
  }
  return wrapped;
}

/** Batching, revert timers and rollback rely on `effects`, so an operation that contradicts it is never sent. */
function refuseInvalid(operation: Operation, { name, effects }: StateDefinition, host: Host): void {
  const contradiction = (what: string): Error =>
    new Error(
      `${name} declares effects: '${effects ?? ''}', but returned ${what}. Leave that out, or declare 'files-and-commands'`,
    );
  if (operation.kind === 'run') {
    if (effects === 'files') throw contradiction('a command');
    return;
  }
  if (effects === 'none') throw contradiction(`a "${operation.kind}" operation`);
  const relative = pathsOf(operation).find((path) => !host.paths.isAbsolute(path));
  if (relative !== undefined) throw new Error(`an operation needs an absolute path, not "${relative}"`);
}

const JSON_VALUE = z.json();

export function wrapHelper(helper: TemplateHelper, file: PluginFile): TemplateHelper {
  return (...args) => {
    try {
      const result: unknown = helper(...args);
      // A promise is an invalid result, reported below. Handle its rejection, which would otherwise end the process.
      if (result instanceof Promise) result.catch(() => undefined);
      const { data, success } = JSON_VALUE.safeParse(result);
      if (success) return data;
      throw new Error('a helper must return text, a number, a boolean, null, a list or a map, and not wait');
    } catch (error) {
      throw new Error(describeError(error, file));
    }
  };
}
