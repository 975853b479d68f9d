// Where a step's output may stand. It comes from a host, so it must not become code, or choose what the controller reads.
import type { Node } from '../../input/node.js';
import type { DeferredValues } from '../../template/deferred.js';
import { isUnknownText } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import type { RawStep } from '../model/steps.js';
import { isControlOf } from './controls.js';
import { openConstruct } from './shell-context.js';

const GUARD_COMMANDS = ['onlyif', 'unless', 'check_cmd'];

/** The arguments that a step with `template` does not render. */
const NEVER_RENDERED = [
  'name',
  'context',
  'defaults',
  'user',
  'group',
  'mode',
  'env',
  'cwd',
  'runas',
  'args',
  'stdin',
];

/** The start of a source that leaves the output only a path on a named web server, or on the host itself. */
const FIXED_ORIGIN = /^(?:https?:\/\/[^/\s]+\/|\/)/;

/** These take a source as well as other text, such as a hash. Only the output's value tells which it is. */
const MAY_BE_SOURCES = ['source_hash', 'source_hashes', 'key_url', 'requirements'];

/** Whether an output has made the argument `written` into `text`, a source on a server or host of its own choice. */
export const choosesOrigin = (
  key: string,
  written: string,
  text: string,
  deferred: DeferredValues,
): boolean =>
  MAY_BE_SOURCES.includes(key) && /^(?:https?|host):\/\//i.test(text) && !hasFixedOrigin(written, deferred);

function hasFixedOrigin(text: string, deferred: DeferredValues): boolean {
  const [start] = deferred.partsOf(text);
  return typeof start === 'string' && FIXED_ORIGIN.test(start);
}

export const cannotChooseOrigin = (key: string): string =>
  `an output cannot choose where "${key}" comes from. It may follow "https://SERVER/", or be part of a path on the host.`;

const textsOf = (node: Node, deferred: DeferredValues): string[] =>
  node.kind === 'scalar'
    ? deferred.within(node.scalar).length > 0
      ? [node.scalar.text]
      : []
    : childrenOf(node).flatMap((child) => textsOf(child, deferred));

const childrenOf = (node: Node): readonly Node[] =>
  node.kind === 'scalar'
    ? []
    : node.kind === 'list'
      ? node.items
      : [...node.entries.values()].map((entry) => entry.node);

/** Reports each output in a place where it may not stand. */
export function checkOutputPlaces(raw: RawStep, context: CompileContext): void {
  const { deferred } = context.scope.templateContext;
  const hasToken = (text: string): boolean => deferred.partsOf(text).length > 1;
  const inKey = (node: Node): boolean =>
    (node.kind === 'map' && [...node.entries.keys()].some(hasToken)) || childrenOf(node).some(inKey);
  if (hasToken(raw.id) || hasToken(raw.function) || [...raw.args.keys()].some(hasToken))
    reportDefinite(
      context,
      raw.idAt,
      `an output cannot be part of an id, a function or an argument's name. ${ONLY_VALUES}`,
    );

  for (const [key, { node, keyAt }] of raw.args) {
    const why = inKey(node)
      ? `an output cannot be a key. ${ONLY_VALUES}`
      : textsOf(node, deferred)
          .map((text) => flawOf(raw, key, node, text, context))
          .find(Boolean);
    if (why) reportDefinite(context, keyAt, why);
  }
}

export const ONLY_VALUES =
  "It is known only while the plan runs, so it may stand only in an argument's value.";

function flawOf(
  raw: RawStep,
  key: string,
  node: Node,
  text: string,
  context: CompileContext,
): string | undefined {
  const { definition, args } = raw;
  if (GUARD_COMMANDS.includes(key)) return flawInCommand(text, context);
  if (key === 'creates') return undefined;
  if (isControlOf(key, definition)) return `"${key}" shapes the run, so it cannot use an output.`;
  if (definition?.makesCalls)
    return `${raw.function} may hand its arguments to a shell, so they cannot use an output.`;
  if (definition?.isShellText?.(key, [...args.keys()], node.kind === 'list'))
    return flawInCommand(text, context);
  if (
    (key === 'source' || key === 'sources') &&
    !hasFixedOrigin(text, context.scope.templateContext.deferred)
  )
    return cannotChooseOrigin(key);
  if (args.has('template') && !NEVER_RENDERED.includes(key))
    return `with "template", an output in "${key}" could become template source. Pass it in "context".`;
  return undefined;
}

/** Says why the outputs in a shell command or script could become shell syntax, if they could. */
export function flawInCommand(text: string, { scope, platform, facts }: CompileContext): string | undefined {
  const other = 'pass it in "env" or "stdin"';
  let before = '';
  for (const part of scope.templateContext.deferred.partsOf(text)) {
    // With facts, what is still unknown has come from an output, through a loop or `context`.
    if (typeof part === 'string' ? facts && isUnknownText(part) : !part.isQuoted)
      return `an output comes from a host, so in a shell command it must be quoted: write {{quote (output ...)}}, or ${other}.`;
    if (typeof part !== 'string' && platform === 'windows')
      return `"quote" is for POSIX shells, so on Windows an output cannot stand in a command. Use "argv", or ${other}.`;
    const construct = typeof part === 'string' ? undefined : openConstruct(before);
    if (construct)
      return `{{quote ...}} does not protect an output ${construct}. Make it a word of its own, or ${other}.`;
    before += typeof part === 'string' ? part : '_';
  }
  return undefined;
}
