// A guard's `fun:` that no shell command can stand for is called like a `salt[...]` function.
import { nodeOf, type Node } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { Scalar } from '../../input/value.js';
import type { Host } from '../../platform/api/host.js';
import { isTruthy, PyError, str, type PyValue } from '../../python/index.js';
import { traverse } from '../../salt/dicts.js';
import { guardAsCommands } from '../../salt/guards.js';
import { mapScalars } from '../../salt/nodes.js';
import { pythonOfNode } from '../../salt/python-values.js';
import { SLOT_MARK } from '../../salt/slots.js';
import { refuse } from '../../salt/targeting/top.js';
import { SaltScalar } from '../../salt/yaml/index.js';
import type { OutputReference } from '../deferred.js';
import type { Finding, TemplateContext } from '../renderer.js';
import type { Minions } from './minions.js';

/** Ends the attempt to answer a guard while compiling. */
class AsksAtItsTurn extends Error {}

/**
 * Turns a `fun:` guard into the command `exit 0` or `exit 1`. One that needs only grains or the pillar is answered
 * now. One that asks the host is deferred, so that it sees what earlier steps did.
 */
export async function answerGuard(item: Node, context: TemplateContext, minions: Minions): Promise<Node> {
  if (item.kind !== 'map' || typeof guardAsCommands(item) !== 'string') return item;
  const { at } = item;
  mapScalars(item, (part) =>
    part.scalar instanceof SaltScalar && part.scalar.text.startsWith(SLOT_MARK)
      ? refuse(part.at, 'this guard cannot take a slot.')
      : part,
  );
  const keywords = new Map([...item.entries].map(([key, { node }]) => [key, pythonOfNode(node)]));
  const take = (key: string): PyValue => {
    const value = keywords.get(key) ?? null;
    keywords.delete(key);
    return value;
  };
  const [name, args, path] = [str(take('fun')), [take('args') ?? []].flat(), take('get_return')];
  if (!minions.hasFunction(name)) {
    const unsupported = { kind: 'template function', name } as const;
    const finding: Finding = {
      message: `a guard cannot call ${name}. Write a command.`,
      at,
      kind: 'definite',
      unsupported,
    };
    throw new InputError('states', finding);
  }
  const { minion } = minions.of(context);

  async function answer(reader: () => Host): Promise<Scalar> {
    // As in Salt, a command that fails makes the guard false, whatever it printed.
    const exitCodes: (number | null)[] = [];
    const watching = (): Host => {
      const host = reader();
      const inspect: Host['inspect'] = async (command) => {
        const output = await host.inspect(command);
        if (name.startsWith('cmd.') && !isTruthy(keywords.get('ignore_retcode') ?? false))
          exitCodes.push(output.exitCode);
        return output;
      };
      return { ...host, inspect };
    };
    try {
      const result = await minions
        .scopeOf({ ...minion, reader: watching })
        .salt.run(name, args, keywords, at);
      const successes: PyValue[] = [0, keywords.get('success_retcodes') ?? []].flat();
      const isTrue = isTruthy(traverse(result, path === null ? [] : str(path).split(':')) ?? null);
      const remark = minion.facts?.['kernel'] === 'Windows' || !/^[\w.]+$/.test(name) ? '' : ` # ${name}`;
      return Scalar.of(
        `exit ${isTrue && exitCodes.every((code) => successes.includes(code)) ? 0 : 1}${remark}`,
      );
    } catch (error) {
      if (error instanceof PyError) refuse(at, error.message);
      throw error;
    }
  }

  try {
    return nodeOf(
      await answer(() => {
        throw new AsksAtItsTurn();
      }),
      at,
    );
  } catch (error) {
    if (!(error instanceof AsksAtItsTurn)) throw error;
  }
  const id = `fun: ${name}(${[...args.map(str), ...[...keywords].map(([key, value]) => `${key}=${str(value)}`)].join(', ')})`;
  const reference: OutputReference = { id, at, read: (host) => answer(() => host) };
  return nodeOf(
    context.deferred.add([reference], true, (outputs) => outputs(reference) ?? Scalar.of(null)),
    at,
  );
}
