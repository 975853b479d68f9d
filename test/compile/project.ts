import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { createCompiler } from '../../src/compile/index.js';
import { loadInventory } from '../../src/inventory/index.js';
import { builtinStates } from '../../src/resources/index.js';
import { ArgumentError, defineState } from '../../src/resources/api/state.js';
import { valueMap } from '../../src/input/schema/bind.js';
import { describeProblem } from '../../src/input/problem.js';
import { createRenderers } from '../../src/template/index.js';

const never = () => Promise.reject(new Error('Compiling must not reach a host.'));
const name = z.string();
const optional = z.string().optional();
const define = (called, schema, more = {}) =>
  defineState({ name: called, summary: '', platforms: ['posix'], schema, check: never, ...more });

async function prepareFile({ source, template, context, ...args }, tree) {
  if (args.user === 'refused') throw new ArgumentError('user', 'this user is refused');
  if (source === undefined) return args;
  const file = tree.findFile(source);
  if (!file)
    throw new ArgumentError('source', `no source "${source}"; nearest "${tree.nearestFile(source)}"`);
  const engine = template ?? tree.engineFor(file);
  if (engine) tree.showContent(await tree.render(file, engine, context));
  return { ...args, file };
}

/** Small functions of the compiler's own, so that its tests don't move with the built-in ones. */
const REGISTRY = new Map(
  [
    define('cmd.run', z.strictObject({ name, cwd: optional })),
    define('pkg.installed', z.strictObject({ name, version: optional })),
    define('pkg.removed', z.strictObject({ name })),
    define('service.running', z.strictObject({ name, enable: z.boolean().optional() }), { react: never }),
    define(
      'file.managed',
      z
        .strictObject({
          name,
          user: optional,
          mode: optional,
          contents: optional,
          source: optional,
          template: optional,
          context: valueMap.optional(),
        })
        .refine((args) => !(args.source && args.contents), 'takes source or contents'),
      { prepare: prepareFile },
    ),
  ].map((definition) => [definition.name, definition]),
);

const INVENTORY =
  'groups: { prod: { hosts: [db1] } }\nhosts:\n  web1: { vars: { port: 80, list: [a, b] } }\n  db1:\n';

export const DEBIAN = { os: 'Debian', os_family: 'Debian', kernel: 'Linux', num_cpus: 2 };

/** `files` are paths under states/. A string alone is main.yaml, which every host gets unless there is a top file. */
export async function project(files, { inventory: hosts = INVENTORY, ...options } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'tssh-compile-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const given = typeof files === 'string' ? { 'main.yaml': files } : files;
  for (const [path, text] of Object.entries({
    'top.yaml': "'*': [main]",
    '../hosts.yaml': hosts,
    ...given,
  })) {
    if (text === undefined) continue;
    mkdirSync(dirname(join(root, 'states', path)), { recursive: true });
    writeFileSync(join(root, 'states', path), text);
  }
  const inventory = await loadInventory({ root, paths: [join(root, 'hosts.yaml')], vars: new Map() });
  const compiler = createCompiler({
    root,
    stateRoots: ['states'],
    inventory,
    registry: REGISTRY,
    builtins: builtinStates,
    renderers: createRenderers(),
    ...options,
  });
  const compile = (host = 'web1', facts = DEBIAN) => compiler.compile(inventory.hosts.get(host), facts);
  return {
    compile,
    precheck: (host = 'web1') => compiler.precheck(inventory.hosts.get(host)),
    validate: () => compiler.validate(),
    async plan(host?, facts?) {
      const compiled = await compile(host, facts);
      if (!compiled.ok) throw new Error(described(compiled));
      return compiled.plan;
    },
  };
}

export const described = ({ problems = [] }) => problems.map(describeProblem).join('\n');
export const planOf = async (files, options?) => (await project(files, options)).plan();
export const idsOf = async (files, options?) => (await planOf(files, options)).map(({ id }) => id);
