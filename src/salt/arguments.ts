import type { z } from 'zod';
import type { UnsupportedFeature } from '../input/unsupported-feature.js';
import type { Entry, Node } from '../input/node.js';
import { BinaryScalar } from '../input/value.js';
import type { Origin, Problem } from '../input/problem.js';
import type { StateDefinition } from '../resources/api/state.js';
import { isHousekeeping, normalizeValues, ownNameOf } from './argument-forms.js';
import { guardAsCommands } from './guards.js';
import { acceptSubnets } from './hosts-subnets.js';
import { unsupportedArgumentsOf } from './parameters.js';

export interface WrittenStep {
  readonly function: string;
  readonly name: string;
  readonly at: Origin;
  readonly definition?: Pick<StateDefinition, 'makesCalls'>;
}

export interface AdaptedArguments<Argument> {
  /** The arguments to pass on to the state function and the engine. */
  readonly args: ReadonlyMap<string, Argument>;
  /** The arguments that would not change the result under Salt either. Most of them were dropped. */
  readonly ignored: (Problem & { readonly key: string })[];
  readonly lacking: (Problem & { readonly unsupported: UnsupportedFeature })[];
  /** The result depends on the step's name, so it cannot be reused for a step with another. */
  readonly dependsOnName?: boolean;
  /** Schemas that replace the function's own for these arguments, whose values only Salt's files may have. */
  readonly widened?: Readonly<Record<string, z.ZodType>>;
  /** The whole step is unsupported, so `args` is empty and must not be validated. */
  readonly isUnsupported?: boolean;
}

/**
 * Arguments that tssh ignores. They control the minion, its cache or its output, or have no effect on a host's
 * files and services.
 */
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
  'update_minion',
  'skip_files_list_verify',
  'list_options',
  'use_cmd_unzip',
  'keep',
  'verbose',
  'hidden_opts',
  'extra_mount_invisible_options',
  'extra_mount_invisible_keys',
  'extra_mount_ignore_fs_keys',
  'extra_mount_translate_options',
  'bind_mount_copy_active_opts',
  'backend',
  'returner',
]);

/** Salt treats an empty value of these arguments as not given, so formulas pass `''` for "none". */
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

const isSetTo = (node: Node, text: string): boolean =>
  node.kind === 'scalar' && (node.scalar.value === null || node.scalar.text === text);

const OTHER_ENGINES = new Set(['cheetah', 'genshi', 'mako', 'py', 'wempy']);

/**
 * Returns the first function that a `module.run` step calls and tssh lacks. The calls are the arguments with a dot
 * in their name or, in Salt's old syntax, the step's name.
 */
function unsupportedCall(
  name: string,
  args: ReadonlyMap<string, Entry>,
  isTaken: (key: string) => boolean,
): string | undefined {
  const named = [...args.keys()].filter((key) => key.includes('.'));
  return (named.length > 0 ? named : [name]).find(
    (call) => /^\w+\.\w+$/.test(call) && !isTaken(call) && !isHousekeeping(call),
  );
}

/**
 * Adapts the arguments of a step in an .sls file. An argument that tssh does not take (`isTaken`) is renamed,
 * ignored or reported as unsupported, depending on what Salt does with it.
 */
export function adaptArguments<Argument extends Entry>(
  step: WrittenStep,
  written: ReadonlyMap<string, Argument>,
  isTaken: (key: string) => boolean,
): AdaptedArguments<Argument> {
  const { function: called, name: subject, at: stepAt, definition } = step;
  const dependsOnName = definition?.makesCalls;
  const args = new Map<string, Argument>();
  const adapted: AdaptedArguments<Argument> = { args, ignored: [], lacking: [], dependsOnName };
  const call = dependsOnName ? unsupportedCall(subject, written, isTaken) : undefined;
  if (call !== undefined) {
    const message = `${called} cannot call "${call}". Use a state function, or cmd.run.`;
    return {
      ...adapted,
      isUnsupported: true,
      lacking: [{ message, at: stepAt, unsupported: { kind: 'module call', name: call } }],
    };
  }
  const parameters = unsupportedArgumentsOf(called);
  const template = written.get('template')?.node;
  const isTemplate = template !== undefined && !isSetTo(template, '');

  for (const [key, argument] of written) {
    const { keyAt: at, node } = argument;
    const addUnsupported = (name: string, message: string): void => {
      adapted.lacking.push({ message, at, unsupported: { kind: 'argument', name } });
    };
    if (ABSENT_IF_EMPTY.has(key) && isSetTo(node, '')) continue;
    const ownName = ownNameOf(called, key) ?? '';
    const defaultValue = parameters?.get(key);
    if (key === 'onlyif' || key === 'unless') {
      const guard = guardAsCommands(node);
      if (typeof guard !== 'string') args.set(key, { ...argument, node: guard });
      else addUnsupported(`${key}: ${guard}`, `"${key}" cannot call ${guard}. Write a command.`);
    } else if (node.kind === 'scalar' && node.scalar instanceof BinaryScalar) {
      addUnsupported(
        `${key}: !!binary`,
        `"${key}" takes text. Put these bytes in the pillar, for "contents_pillar".`,
      );
    } else if (key === 'template' && node.kind === 'scalar' && OTHER_ENGINES.has(node.scalar.text)) {
      const { text: name } = node.scalar;
      adapted.lacking.push({
        message: `the template engine "${name}" is not supported. Use jinja.`,
        at,
        unsupported: { kind: 'renderer', name },
      });
    } else if (isTaken(key)) {
      args.set(key, argument);
    } else if (isTaken(ownName) && !(defaultValue !== undefined && isSetTo(node, defaultValue))) {
      if (!written.has(ownName)) args.set(ownName, argument);
    } else if (
      WITHOUT_EFFECT.has(key) ||
      (dependsOnName && isHousekeeping(key)) ||
      (key.startsWith('__') && node.kind !== 'scalar')
    ) {
      adapted.ignored.push({
        key,
        at,
        message: `"${key}" only concerns how Salt itself works, and has no effect.`,
      });
    } else if (!parameters) {
      args.set(key, argument);
    } else if (defaultValue !== undefined) {
      if (!isSetTo(node, defaultValue))
        addUnsupported(`${called}: ${key}`, `the argument "${key}" of ${called} is not supported.`);
    } else if (!isTemplate) {
      // With `template`, Salt passes an unknown argument to the template as a variable, so it gets no warning.
      adapted.ignored.push({
        key,
        at,
        message: `${called} has no argument "${key}" in Salt either, so it is ignored.`,
      });
    }
  }
  normalizeValues(called, args);
  if (dependsOnName) dropHousekeeping({ subject, at: stepAt }, written, args, adapted.ignored);
  return called.startsWith('host.') ? acceptSubnets(step, adapted) : adapted;
}

/** A `module.run` that only concerns Salt calls `test.true` instead, so that requisites still find the step. */
function dropHousekeeping<Argument extends Entry>(
  { subject, at }: { subject: string; at: Origin },
  written: ReadonlyMap<string, Argument>,
  args: Map<string, Argument>,
  ignored: AdaptedArguments<Argument>['ignored'],
): void {
  const calls = [...written.keys()].filter((key) => key.includes('.'));
  if (!(calls.length > 0 ? calls : [subject]).every(isHousekeeping)) return;
  if (calls.length === 0)
    ignored.push({
      key: subject,
      at,
      message: `"${subject}" only concerns how Salt itself works, and has no effect.`,
    });
  args.delete('m_name');
  args.set('test.true', { keyAt: at, node: { kind: 'list', at, items: [] } } as Entry as Argument);
}
