import type { Node } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { fromJson, type Value } from '../../input/value.js';
import type { Host } from '../../platform/api/host.js';
import { PyError, pyToJson } from '../../python/index.js';
import { mapScalars } from '../../salt/nodes.js';
import { parseSlot, SLOT_MARK, valueOfSlot } from '../../salt/slots.js';
import { refuse } from '../../salt/targeting/top.js';
import { SaltScalar } from '../../salt/yaml/index.js';
import type { OutputReference } from '../deferred.js';
import { followSecrets } from '../jinja/evaluate/follow-secrets.js';
import type { Finding, TemplateContext } from '../renderer.js';
import type { Minions } from './minions.js';

/** Replaces each slot in a rendered state file by a deferred value, which asks the host at its step's turn. */
export function deferSlots(root: Node, context: TemplateContext, minions: Minions): Node {
  for (const [id, { keyAt }] of root.kind === 'map' ? root.entries : [])
    if (id.startsWith(SLOT_MARK)) refuse(keyAt, 'a slot cannot be an id. Give it as "name".');

  return mapScalars(root, (node, keys) => {
    const { scalar, at } = node;
    if (!(scalar instanceof SaltScalar) || !scalar.text.startsWith(SLOT_MARK)) return node;
    const slot = parseSlot(scalar.text, at);
    const { function: name, args, keywords } = slot;
    if (!minions.hasFunction(name)) {
      const unsupported = { kind: 'template function', name } as const;
      const finding: Finding = { message: `a slot cannot call ${name}.`, at, kind: 'definite', unsupported };
      throw new InputError('states', finding);
    }
    async function read(host: Host): Promise<Value> {
      const { salt } = minions.scopeOf({ ...minions.of(context).minion, reader: () => host });
      try {
        const result = await salt.run(name, args, keywords, at);
        await followSecrets(minions.secrets, [...args, ...keywords.values()], result);
        return fromJson(pyToJson(valueOfSlot(slot, result, at)));
      } catch (error) {
        if (!(error instanceof PyError)) throw error;
        return refuse(at, error.message);
      }
    }
    const reference: OutputReference = { id: scalar.text, at, read };
    // A slot is a whole value, so as a command it is what the author asked for. A guard may put it inside a command.
    const mayBeCommand = !keys.some((key) => key === 'onlyif' || key === 'unless');
    const deferred = context.deferred.add(
      [reference],
      mayBeCommand,
      (outputs) => outputs(reference) ?? scalar,
    );
    return { ...node, scalar: deferred };
  });
}
