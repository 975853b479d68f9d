import { didYouMean } from '../../input/did-you-mean.js';
import { formatCount, LIMITS } from '../../input/limits.js';
import { nodeOf, type Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { isShared, share } from '../../input/shared-nodes.js';
import { Scalar } from '../../input/value.js';
import { whyLacking } from '../../platform/posix/systems.js';
import type { StateDefinition } from '../../resources/api/state.js';
import { isUnknownText, UNKNOWN_TEXT } from '../../template/unknown.js';
import { readArguments, overrideArgument } from '../load/declarations.js';
import { itemsOf, reportWrongShape } from '../load/expect-node.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { Argument, Arguments, Call, Declaration, StateFile } from '../model/declarations.js';
import { writtenId } from '../model/instances.js';
import { Memo } from '../model/memo.js';
import type { RawStep } from '../model/steps.js';
import { isControl } from './controls.js';

/** Makes one raw step for each call of each id, or one for each of the call's `names`. */
export function expandCalls(declarations: readonly Declaration[], context: CompileContext): RawStep[] {
  const rawSteps: RawStep[] = [];
  // Neighbouring steps often call the same function, so the last lookup in the registry is reused.
  let last: StateDefinition | undefined;
  for (const { id, at: idAt, file, calls } of declarations) {
    for (const call of calls) {
      const { module, name, at } = call;
      const definition = last?.name === name ? last : context.registry.get(name);
      checkFunction(definition, call, file, context);
      last = definition;
      for (const { args, mayHaveMore } of namedIn(call, context)) {
        if (rawSteps.length === LIMITS.steps) {
          const limit = formatCount(LIMITS.steps);
          reportDefinite(context, at, `this host has more than ${limit} steps, which is the limit.`);
          context.incomplete = true;
          return [];
        }
        rawSteps.push({
          id,
          function: name,
          name: nameOf(args, mayHaveMore) ?? writtenId(id, file),
          sls: file.sls,
          instance: file.instance,
          module,
          at,
          idAt,
          file,
          definition,
          args,
          mayHaveMore,
        });
      }
    }
  }
  return rawSteps;
}

function nameOf(args: Arguments, mayHaveMore: boolean): string | undefined {
  const node = args.get('name')?.node;
  if (node?.kind === 'scalar' && !node.scalar.isEmpty) return node.scalar.text;
  return mayHaveMore ? UNKNOWN_TEXT : undefined;
}

/** A step with one of these may never reach its host's system. If it does, it fails at its turn. */
const MAY_NOT_RUN_HERE = ['onlyif', 'unless', 'creates', 'delegate', 'run_once'];

function checkFunction(
  definition: StateDefinition | undefined,
  call: Call,
  file: StateFile,
  context: CompileContext,
): void {
  const { name, at } = call;
  if (!definition) {
    // The module may be misspelt, so a requisite that names the right module must not be reported too.
    context.incomplete ||= siblingsOf(call.module, context).length === 0;
    if (isUnknownText(name)) return;
    const unsupported = call.function ? file.frontEnd.missingFunction(name) : undefined;
    report(context, { message: whyNoFunction(name, call, context), at, kind: 'definite', unsupported });
  } else if (context.platform && !definition.platforms.includes(context.platform)) {
    const message = `${name} does not work on a ${context.platform} host, only on ${definition.platforms.join(' and ')}.`;
    report(context, { message, at });
  } else if (definition.feature && context.facts && context.platform === 'posix') {
    const why = whyLacking(definition.feature, context.facts);
    if (why !== undefined && !MAY_NOT_RUN_HERE.some((key) => call.args.has(key)))
      report(context, { message: `${name} does not work on this host. ${why}`, at });
  }
}

const siblingsOf = (module: string, { registry }: CompileContext): string[] =>
  [...registry.keys()].filter((name) => name.startsWith(`${module}.`));

/** What other tools do in a step, and tssh with a command. */
const COMMANDS_INSTEAD = new Map([['file.fetch', ' To copy files from hosts, run "tssh fetch".']]);

function whyNoFunction(name: string, call: Call, context: CompileContext): string {
  const siblings = siblingsOf(call.module, context);
  const offer = siblings.length > 0 ? ` The module has ${siblings.join(', ')}.` : '';
  if (siblings.length > 0 && call.function === undefined) return `"${name}" names no function.${offer}`;
  const isArgument = [...context.registry.values()].some(({ schema }) =>
    Object.hasOwn(schema.shape, call.module),
  );
  if (siblings.length === 0 && (isArgument || isControl(call.module))) {
    return `"${call.module}" is not a state function. If it is an argument, indent it under one.`;
  }
  return `there is no state function "${name}".${COMMANDS_INSTEAD.get(name) ?? (didYouMean(name, context.registry.keys()) || offer)}`;
}

type Named = Pick<Call, 'args' | 'mayHaveMore'>;

const expansions = new Memo<Arguments, Named[]>();

function namedIn(call: Call, context: CompileContext): readonly Named[] {
  const names = call.args.get('names');
  if (!names) return [call];
  return expansions.of(call.args, undefined, context, () => {
    const expanded = expandNames(call, names, context);
    if (isShared(call.args)) for (const { args } of expanded) share(args);
    return expanded;
  });
}

/** Makes one set of arguments for each distinct name. An item `name: arguments` overrides arguments for that name. */
function expandNames(call: Call, names: Argument, context: CompileContext): Named[] {
  const expanded = new Map<string, Named>();
  const add = (name: Scalar, at: Origin, overrides: readonly Node[]): void => {
    const own = readArguments(overrides, `the name "${name.text}"`, names.file, context);
    const args = new Map<string, Argument>(call.args);
    args.delete('names');
    args.set('name', { keyAt: at, node: nodeOf(name, at), file: names.file });
    for (const [key, argument] of own.args) overrideArgument(args, key, argument);
    if (!expanded.has(name.text))
      expanded.set(name.text, { args, mayHaveMore: call.mayHaveMore || own.mayHaveMore });
  };
  for (const item of itemsOf(names.node)) {
    if (item.kind === 'map') {
      for (const [name, { keyAt, node }] of item.entries) add(Scalar.of(name), keyAt, itemsOf(node));
    } else if (item.kind === 'scalar' && item.scalar.text !== '') {
      add(item.scalar, item.at, []);
    } else reportWrongShape(item, 'an item of "names" must be a name', context);
  }
  return [...expanded.values()];
}
