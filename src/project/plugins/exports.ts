import { z } from 'zod';
import { isControl } from '../../compile/bind/controls.js';
import { defineUserState, EFFECTS, type StateDefinition } from '../../resources/api/state.js';
import type { PluginFunction, SaltPlugin } from '../../salt/setup.js';
import type { TemplateHelper } from '../../template/index.js';
import * as api from './api.js';

export interface PluginExports {
  readonly functions: Set<StateDefinition>;
  readonly helpers: Map<string, TemplateHelper>;
  salt?: Pick<SaltPlugin, 'functions' | 'grains' | 'pillar'>;
}

const aFunction = z.custom((value) => typeof value === 'function', 'must be a function');

/** Validates a plugin's definition at run time, since plugins are JavaScript and no type checker has seen them. */
const DEFINITION = z.looseObject({
  summary: z.string('must be a sentence'),
  example: z.string('must be the text of a state file').optional(),
  platforms: z.array(z.enum(['posix', 'windows']), "must be a list, as in ['posix']").min(1),
  effects: z.enum(EFFECTS, `must be one of ${EFFECTS.join(', ')}`).optional(),
  check: aFunction,
  react: aFunction.optional(),
  prepare: aFunction.optional(),
  owns: aFunction.optional(),
  pruning: z
    .strictObject({
      takes: z.array(z.string(), 'needs "takes", a list of arguments'),
      last: z.boolean().optional(),
      keeps: aFunction.optional(),
      fingerprint: aFunction.optional(),
      check: aFunction.optional(),
    })
    .optional(),
  manages: aFunction.optional(),
  join: aFunction.optional(),
  guardContext: aFunction.optional(),
});

/** Collects a plugin's state functions, from any export or list in one, and what it has under `helpers` and `salt`. */
export async function readExports(exported: Readonly<Record<string, unknown>>): Promise<PluginExports> {
  const found: PluginExports = { functions: new Set(), helpers: new Map() };
  gather(exported, found, 3);
  if (typeof exported['default'] === 'function') {
    const define: typeof defineUserState = (definition) => {
      gather(definition, found, 0);
      return definition;
    };
    const setUp = exported['default'] as (given: typeof api) => unknown;
    gather(await setUp({ ...api, defineState: define }), found, 2);
  }
  if (found.functions.size + found.helpers.size > 0 || found.salt) return found;
  throw new Error(
    'it exports no state function and no "helpers" or "salt". If it is shared code, begin its name with _.',
  );
}

function gather(value: unknown, found: PluginExports, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if ('name' in value && ('schema' in value || 'check' in value)) found.functions.add(checked(value));
  else if (depth > 0) {
    for (const [key, member] of Object.entries(value)) {
      if (key === 'helpers') gatherHelpers(member, found);
      else if (key === 'salt' && isForSalt(member)) found.salt = checkedForSalt(member);
      else gather(member, found, depth - 1);
    }
  }
}

function checked(value: object): StateDefinition {
  const definition = defineUserState(value as StateDefinition);
  const [issue] = DEFINITION.safeParse(value).error?.issues ?? [];
  if (issue) throw new Error(`"${String(issue.path[0])}" of ${definition.name}: ${issue.message}.`);
  const taken = Object.keys(definition.schema.shape).find(isControl);
  if (taken === undefined) return definition;
  throw new Error(
    `${definition.name} cannot have an argument "${taken}": every step takes that one. Rename it.`,
  );
}

/** An export named `salt` may also be a state function, a list of them, or anything else that is not for tssh. */
const isForSalt = (value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  ['functions', 'grains', 'pillar'].some((key) => key in value);

const pluginFunction = z.custom<PluginFunction>((value) => typeof value === 'function', 'must be a function');

const FOR_SALT = z.strictObject({
  functions: z.record(z.string(), pluginFunction).default({}),
  grains: z.record(z.string(), pluginFunction).default({}),
  pillar: pluginFunction.optional(),
});

function checkedForSalt(value: unknown): PluginExports['salt'] {
  const { data, error } = FOR_SALT.safeParse(value);
  if (!data) {
    const [issue] = error.issues;
    throw new Error(`"${['salt', ...(issue?.path ?? [])].join('.')}": ${issue?.message ?? ''}.`);
  }
  const misnamed = Object.keys(data.functions).find((name) => !/^\w+\.\w+$/.test(name));
  if (misnamed !== undefined)
    throw new Error(`"${misnamed}" in "salt.functions" must be named as in "module.function".`);
  return {
    ...data,
    functions: new Map(Object.entries(data.functions)),
    grains: new Map(Object.entries(data.grains)),
  };
}

function gatherHelpers(helpers: unknown, found: PluginExports): void {
  for (const [name, helper] of Object.entries(helpers ?? {})) {
    if (typeof helper !== 'function' || !/^[a-z_][\w-]*$/i.test(name)) {
      throw new Error(`"helpers" must map plain names to functions, and "${name}" does not.`);
    }
    found.helpers.set(name, helper as TemplateHelper);
  }
}
