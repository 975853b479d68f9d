import { didYouMean } from '../../input/did-you-mean.js';
import { formatCount, LIMITS } from '../../input/limits.js';
import { nodeOf, type Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { isShared, share } from '../../input/shared-nodes.js';
import { Scalar } from '../../input/value.js';
import type { StateDefinition } from '../../resources/api/state.js';
import { isUnknownText, UNKNOWN_TEXT } from '../../template/unknown.js';
import { readArguments, setArgument } from '../load/declarations.js';
import { itemsOf, misshapen } from '../load/expect-node.js';
import { Results } from '../load/memo.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { Argument, Arguments, Call, Declaration, StateFile } from '../model/declarations.js';
import type { Draft } from '../model/steps.js';
import { isControl } from './controls.js';

/** One draft for each function of each id, and for each of its `names`. */
export function draftSteps(declarations: readonly Declaration[], pass: CompileContext): Draft[] {
  const drafts: Draft[] = [];
  // Neighbours often call the same function.
  let last: StateDefinition | undefined;
  for (const { id, at: idAt, file, calls } of declarations) {
    for (const call of calls) {
      const { module, name, at } = call;
      const definition = last?.name === name ? last : pass.registry.get(name);
      checkFunction(definition, call, file, pass);
      last = definition;
      for (const { args, open } of namedIn(call, pass)) {
        if (drafts.length === LIMITS.steps) {
          const limit = formatCount(LIMITS.steps);
          reportDefinite(pass, at, `this host has more than ${limit} steps, which is the limit.`);
          pass.incomplete = true;
          return [];
        }
        drafts.push({
          id,
          function: name,
          name: nameOf(args, open) ?? id,
          sls: file.sls,
          module,
          at,
          idAt,
          file,
          definition,
          args,
          written: undefined,
          open,
        });
      }
    }
  }
  return drafts;
}

/** The draft with only these of its written arguments. */
export function actingOn(draft: Draft, args: Arguments): Draft {
  const { id, name, sls, module, at, idAt, file, definition, args: written, open } = draft;
  return { id, function: draft.function, name, sls, module, at, idAt, file, definition, args, written, open };
}

function nameOf(args: Arguments, open: boolean): string | undefined {
  const node = args.get('name')?.node;
  if (node?.kind === 'scalar' && !node.scalar.isEmpty) return node.scalar.text;
  return open ? UNKNOWN_TEXT : undefined;
}

function checkFunction(
  definition: StateDefinition | undefined,
  call: Call,
  file: StateFile,
  pass: CompileContext,
): void {
  const { name } = call;
  if (!definition) {
    // It may be meant for another module, which a requisite then names.
    pass.incomplete ||= siblingsOf(call.module, pass).length === 0;
    const gap =
      file.renderer.dialect && call.function ? ({ kind: 'state function', name } as const) : undefined;
    if (!isUnknownText(name))
      report(pass, { message: whyNoFunction(name, call, pass), at: call.at, kind: 'definite', gap });
  } else if (pass.platform && !definition.platforms.includes(pass.platform)) {
    const message = `${name} does not work on a ${pass.platform} host, only on ${definition.platforms.join(' and ')}.`;
    report(pass, { message, at: call.at });
  }
}

const siblingsOf = (module: string, { registry }: CompileContext): string[] =>
  [...registry.keys()].filter((name) => name.startsWith(`${module}.`));

function whyNoFunction(name: string, call: Call, pass: CompileContext): string {
  const siblings = siblingsOf(call.module, pass);
  const offer = siblings.length > 0 ? ` The module has ${siblings.join(', ')}.` : '';
  if (siblings.length > 0 && call.function === undefined) return `"${name}" names no function.${offer}`;
  const isArgument = [...pass.registry.values()].some(({ schema }) =>
    Object.hasOwn(schema.shape, call.module),
  );
  if (siblings.length === 0 && (isArgument || isControl(call.module))) {
    return `"${call.module}" is not a state function. If it is an argument, indent it under one.`;
  }
  return `there is no state function "${name}".${didYouMean(name, pass.registry.keys()) || offer}`;
}

type Named = Pick<Call, 'args' | 'open'>;

const expansions = new Results<Call, Named[]>();

function namedIn(call: Call, pass: CompileContext): readonly Named[] {
  const names = call.args.get('names');
  if (!names) return [call];
  if (!isShared(call.args)) return expandNames(call, names, pass);
  return expansions.of(call, pass, () => {
    const expanded = expandNames(call, names, pass);
    for (const { args } of expanded) share(args);
    return expanded;
  });
}

/** A name given twice makes one step. An item `name: arguments` overrides those for that name. */
function expandNames(call: Call, names: Argument, pass: CompileContext): Named[] {
  const expanded = new Map<string, Named>();
  const add = (name: Scalar, at: Origin, overrides: readonly Node[]): void => {
    const own = readArguments(overrides, `the name "${name.text}"`, names.file, pass);
    const args = new Map<string, Argument>(call.args);
    args.delete('names');
    args.set('name', { keyAt: at, node: nodeOf(name, at), file: names.file });
    for (const [key, argument] of own.args) setArgument(args, key, argument);
    if (!expanded.has(name.text)) expanded.set(name.text, { args, open: call.open || own.open });
  };
  for (const item of itemsOf(names.node)) {
    if (item.kind === 'map') {
      for (const [name, { keyAt, node }] of item.entries) add(Scalar.of(name), keyAt, itemsOf(node));
    } else if (item.kind === 'scalar' && item.scalar.text !== '') {
      add(item.scalar, item.at, []);
    } else misshapen(item, 'an item of "names" must be a name', pass);
  }
  return [...expanded.values()];
}
