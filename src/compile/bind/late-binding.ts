// A step that uses other steps' outputs is validated and prepared again at its turn, with their values.
import { nodeOf, valueOf, type Node } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { Scalar, textsIn } from '../../input/value.js';
import type { Outputs } from '../../template/deferred.js';
import { textOf, ValueError } from '../../template/handlebars/values.js';
import type { CompileContext } from '../model/context.js';
import type { Arguments } from '../model/declarations.js';
import { writtenId } from '../model/instances.js';
import type { Step } from '../model/plan.js';
import type { BoundStep } from '../model/steps.js';
import { validateStep } from './arguments.js';
import { prepareStep } from './bind-steps.js';
import { cannotChooseOrigin, choosesOrigin } from './output-rules.js';

/** Throws an InputError if the step's arguments are not valid with these outputs. */
export async function bindLate(
  { raw }: BoundStep,
  compiled: CompileContext,
  outputs: Outputs,
): Promise<Pick<Step, 'args' | 'guards'>> {
  const { scope } = compiled;
  const { deferred } = scope.templateContext;
  const fromHosts = new Set<string>();
  const context: CompileContext = {
    ...compiled,
    findings: [],
    warnings: [],
    fromHosts,
    scope: { ...scope, templateContext: { ...scope.templateContext, outputs } },
  };
  function resolve(node: Node, argument: string): Node {
    if (node.kind === 'list') return { ...node, items: node.items.map((item) => resolve(item, argument)) };
    if (node.kind === 'map')
      return {
        ...node,
        entries: new Map(
          [...node.entries].map(([key, entry]) => [key, { ...entry, node: resolve(entry.node, argument) }]),
        ),
      };
    try {
      const value = deferred.resolve(node.scalar, outputs, textOf);
      for (const text of value === node.scalar ? [] : textsIn(value)) {
        if (choosesOrigin(argument, node.scalar.text, text, deferred))
          throw new ValueError(cannotChooseOrigin(argument));
        fromHosts.add(text);
      }
      // The schema takes an empty value for an absent argument, which a host must not be able to bring about.
      if (value !== node.scalar && value instanceof Scalar && value.isEmpty)
        throw new ValueError('the output is null.');
      return nodeOf(value, node.at);
    } catch (error) {
      throw error instanceof ValueError
        ? new InputError('states', { message: error.message, at: node.at })
        : error;
    }
  }

  const args: Arguments = new Map(
    [...raw.args].map(([key, argument]) => [key, { ...argument, node: resolve(argument.node, key) }]),
  );
  const written = args.get('name')?.node;
  const name = written && valueOf(written);
  const known = { ...raw, args, name: name instanceof Scalar ? name.text : writtenId(raw.id, raw) };
  const validated = validateStep(known, context);
  const step: BoundStep = {
    raw: known,
    validated,
    prepared: validated.bound,
    isPrepared: true,
    content: undefined,
  };
  if (validated.bound) await prepareStep(step, context);
  if (context.findings.length > 0 || !validated.bound) throw new InputError('states', context.findings);
  return { args: step.prepared, guards: validated.controls.ofStep.guards };
}
