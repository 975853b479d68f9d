import type { Gap } from '../source/gap.js';
import type { Entry, Node } from '../source/node.js';
import type { Problem } from '../source/problem.js';
import { GUARD_FUNCTIONS, guardAsCommands } from './guards.js';
import { parametersOf } from './parameters.js';

export interface AdaptedArguments<Argument> {
  /** What is left for the function and the engine. */
  readonly args: Map<string, Argument>;
  /** Those that would make no difference under Salt either. */
  readonly ignored: (Problem & { readonly key: string })[];
  readonly lacking: (Problem & { readonly gap: Gap })[];
}

/** They steer the minion, its cache or its output, or mean nothing to a host's files and service manager. */
const WITHOUT_EFFECT = new Set([
  'aggregate',
  'fire_event',
  'output_loglevel',
  'parallel',
  'reload_grains',
  'reload_modules',
  'reload_pillar',
  'state_events',
  'use_vt',
  'keep_source',
  'use_etag',
  'trim_output',
  'sym_mode',
  'sig',
  'ignore_retcode',
]);

/** Salt tests these for truth, so formulas pass `''` for "none". */
const ABSENT_IF_EMPTY = new Set([
  'template',
  'source_hash',
  'user',
  'group',
  'runas',
  'cwd',
  'version',
  'fromrepo',
  'check_cmd',
]);

/** Older names that Salt still takes. */
const RENAMED = new Map([
  ['show_diff', 'show_changes'],
  ['repo', 'fromrepo'],
]);

const isSetTo = (node: Node, text: string): boolean =>
  node.kind === 'scalar' && (node.scalar.value === null || node.scalar.text === text);

/** Sorts out the arguments of a step in an .sls file that neither its function nor the engine takes. */
export function adaptArguments<Argument extends Entry>(
  called: string,
  written: ReadonlyMap<string, Argument>,
  isTaken: (key: string) => boolean,
): AdaptedArguments<Argument> {
  const adapted: AdaptedArguments<Argument> = { args: new Map(), ignored: [], lacking: [] };
  const parameters = parametersOf(called);
  const template = written.get('template')?.node;
  const isTemplate = template !== undefined && !isSetTo(template, '');

  for (const [key, argument] of written) {
    const { keyAt: at, node } = argument;
    const lack = (name: string, message: string): void => {
      adapted.lacking.push({ message, at, gap: { kind: 'argument', name } });
    };
    if (ABSENT_IF_EMPTY.has(key) && isSetTo(node, '')) continue;
    const standard = parameters?.get(key);
    if (key === 'onlyif' || key === 'unless') {
      const guard = guardAsCommands(node);
      if (typeof guard !== 'string') adapted.args.set(key, { ...argument, node: guard });
      else
        lack(
          `${key}: ${guard}`,
          `"${key}" cannot call ${guard}. Write a command, or call one of ${GUARD_FUNCTIONS.join(', ')}.`,
        );
    } else if (isTaken(key)) {
      adapted.args.set(key, argument);
    } else if (isTaken(RENAMED.get(key) ?? '')) {
      adapted.args.set(RENAMED.get(key) ?? key, argument);
    } else if (WITHOUT_EFFECT.has(key) || (key.startsWith('__') && node.kind !== 'scalar')) {
      adapted.ignored.push({
        key,
        at,
        message: `"${key}" only concerns how Salt itself works, and has no effect.`,
      });
    } else if (!parameters) {
      adapted.args.set(key, argument);
    } else if (standard !== undefined) {
      if (!isSetTo(node, standard))
        lack(`${called}: ${key}`, `the argument "${key}" of ${called} is not supported.`);
    } else if (!isTemplate) {
      // Otherwise Salt hands it to the template as a variable.
      adapted.ignored.push({
        key,
        at,
        message: `${called} has no argument "${key}" in Salt either, so it is ignored.`,
      });
    }
  }
  return adapted;
}
