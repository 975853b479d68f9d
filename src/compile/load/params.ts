import { didYouMean } from '../../input/did-you-mean.js';
import { isEmptyNode, valueOf, type Entry, type Node } from '../../input/node.js';
import { Secret } from '../../input/secret.js';
import { isList, Scalar, type Value, type ValueMap } from '../../input/value.js';
import type { StateReference } from '../../template/front-end.js';
import type { Header } from '../../template/header.js';
import { isUnknownText, Unknown, UNKNOWN } from '../../template/unknown.js';
import { report, type CompileContext } from '../model/context.js';
import { isNull, reportWrongShape } from './expect-node.js';

/**
 * Returns the value of `params` for one use of a state, or undefined if the state has no header. After a mistake, a
 * parameter is unknown, so that the state's other mistakes are still found.
 */
export function bindParams(
  header: Header | undefined,
  reference: StateReference,
  sls: string,
  context: CompileContext,
): ValueMap | undefined {
  const declared = header?.params ?? new Map<string, Entry>();
  const { given, mayHaveMore } = readGiven(reference.with, context);
  const refuse = (message: string, at = reference.at, isDefinite = true): void => {
    context.incomplete = context.misrendered = true;
    report(context, { message, at, kind: isDefinite ? 'definite' : undefined });
  };

  const strangers = [...given.keys()].filter((name) => !declared.has(name));
  for (const name of strangers) {
    const names = [...declared.keys()];
    const offer =
      names.length > 0
        ? ` It takes ${names.join(', ')}.`
        : ' Declare it in a header: "params:", then a line "---".';
    refuse(`the state "${sls}" has no parameter "${name}".${didYouMean(name, names) || offer}`);
  }
  if (!header) return undefined;

  // A block inside `with` may leave a parameter out only in a combination of branches that no host takes.
  const isOneLine = [...given.values()].every(({ keyAt }) => keyAt.line === reference.at?.line);
  const params = new Map<string, Value>();
  for (const [name, { keyAt, node: fallback }] of declared) {
    const written = given.get(name)?.node;
    const isRequired = isEmptyNode(fallback);
    if (written && !isEmptyNode(written)) params.set(name, withWholeUnknowns(valueOf(written), context));
    else if (mayHaveMore || reference.unknown === 'all') params.set(name, UNKNOWN);
    else params.set(name, isRequired ? UNKNOWN : valueOf(fallback));
    if (!isRequired || (written && !isEmptyNode(written)) || mayHaveMore || reference.unknown) continue;
    const entry = `{ state: ${sls}, as: ${reference.as ?? 'NAME'}, with: { ${name}: ... } }`;
    const advice = reference.at ? `Write ${entry}.` : `Include it from another state, as ${entry}.`;
    const shown = isUnknownText(advice) ? 'Give it under "with".' : advice;
    refuse(`the state "${sls}" needs the parameter "${name}". ${shown}`, reference.at ?? keyAt, isOneLine);
  }
  return params;
}

function readGiven(
  node: Node | undefined,
  context: CompileContext,
): { given: ReadonlyMap<string, Entry>; mayHaveMore: boolean } {
  if (!node || isNull(node)) return { given: new Map(), mayHaveMore: false };
  if (node.kind !== 'map') {
    reportWrongShape(node, '"with" must be a map of parameters, as in { port: 80 }', context);
    context.misrendered ||= context.facts !== undefined;
    return { given: new Map(), mayHaveMore: true };
  }
  const given = new Map([...node.entries].filter(([name]) => !isUnknownText(name)));
  const mayHaveMore = given.size < node.entries.size;
  context.incomplete ||= mayHaveMore;
  return { given, mayHaveMore };
}

/** Makes a text with an unknown part wholly unknown, or a helper such as `upper` would take the placeholder for text. */
function withWholeUnknowns(value: Value, context: CompileContext): Value {
  if (context.facts || value instanceof Unknown || value instanceof Secret) return value;
  if (value instanceof Scalar) {
    const hasOutput = context.scope.templateContext.deferred.within(value).length > 0;
    return isUnknownText(value.text) && !hasOutput ? UNKNOWN : value;
  }
  if (isList(value)) return value.map((item) => withWholeUnknowns(item, context));
  if ([...value.keys()].some(isUnknownText)) return UNKNOWN;
  return new Map([...value].map(([key, item]) => [key, withWholeUnknowns(item, context)]));
}
