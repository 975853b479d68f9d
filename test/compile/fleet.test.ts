import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { givenFleetFacts } from '../../src/inventory/fleet-facts.js';
import { compilerFor, openProject } from '../../src/project/open.js';
import { defineState } from '../../src/resources/api/state.js';
import { makeFolder } from '../support/folder.js';
import { LANGUAGES, randomFleet, SECRETS } from './random-fleet.js';

const asData = (value) =>
  JSON.parse(JSON.stringify(value, (_, part) => (part instanceof Map ? [...part] : part)));

/** Freezes what steps of other hosts may share, so that a change to it throws. */
function freeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value) || ArrayBuffer.isView(value))
    return;
  Object.values(Object.freeze(value)).forEach(freeze);
}

async function openFleet(dir, options = {}) {
  const project = await openProject({ dir, ...options });
  const compiler = compilerFor(project, undefined, { fleetFacts: givenFleetFacts({ os: 'Other OS' }) });
  return async (name, kernel = 'Linux') => {
    const host = project.inventory.hosts.get(name);
    const prechecked = await compiler.precheck(host);
    const compiled = await compiler.compile(host, { id: name, kernel, os: `${kernel} OS` });
    const plan = compiled.ok ? compiled.plan.map((step) => ({ ...step, definition: undefined })) : [];
    const { problems, warnings } = compiled;
    const outcome = { prechecked, problems, warnings, plan, listed: compiled.list() };
    freeze(outcome);
    return outcome;
  };
}

test.each(Object.keys(LANGUAGES))(
  'a %s tree gives a host among others what it gives it alone',
  async (name) => {
    for (const [key, value] of Object.entries(SECRETS)) vi.stubEnv(key, value);
    const seen = { refused: 0, planned: 0, shared: 0 };
    const holds = async ({ files, kernels }) => {
      const dir = makeFolder(files);
      const among = await openFleet(dir);
      const together = [];
      for (const [index, kernel] of kernels.entries()) together.push(await among(`web${index}`, kernel));
      for (const [index, outcome] of together.entries()) {
        const alone = await (await openFleet(dir))(`web${index}`, kernels[index]);
        expect(asData(outcome)).toEqual(asData(alone));
        seen[outcome.problems ? 'refused' : 'planned']++;
        if (outcome.listed.some((step) => together[index - 1]?.listed.includes(step))) seen.shared++;
      }
    };
    await fc.assert(fc.asyncProperty(randomFleet(LANGUAGES[name]), holds), { seed: 1, numRuns: 30 });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
  },
);

test("a user's function gets arguments of its own for each host", async () => {
  const counting = defineState({
    name: 'own.counting',
    summary: '',
    platforms: ['posix'],
    schema: z.strictObject({ name: z.string(), seen: z.array(z.string()) }),
    prepare: ({ seen }, { facts }) => (seen.push(facts?.id), { seen }),
    check: () => Promise.reject(new Error('Compiling must not reach a host.')),
  });
  const dir = makeFolder({
    'inventory/hosts.yaml': 'hosts: { a: , b: , c: }',
    'states/top.yaml': "'*': [main]",
    'states/main.yaml': 'one: { own.counting: [{ seen: [first] }] }',
  });
  const compile = await openFleet(dir, { functions: [counting] });
  for (const name of ['a', 'b', 'c'])
    expect((await compile(name)).plan[0].args.seen).toEqual(['first', name]);
});
