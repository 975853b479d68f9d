import fc from 'fast-check';
import { expect, test } from 'vitest';
import { idsOf, planOf } from './project.js';

const BASE = `
conf: { file.managed: { name: /etc/app/a.conf } }
/etc/app/b[1].conf: file.managed
app: { pkg.installed: , service.running: }
none: { pkg.installed: { names: [] } }
`;

test.each([
  ['conf', [0]],
  ['[/etc/app/a.conf]', [0]],
  ['[app]', [2, 3]],
  ['{ pkg: app }', [2]],
  ['[{ id: app }, { service.running: app }]', [2, 3]],
  ['[{ file: conf }, { file: /etc/app/a.conf }]', [0]],
  ['[{ file: "/etc/app/b[1].conf" }]', [1]],
  ['[{ file: /etc/* }]', [0, 1]],
  ['["*"]', [0, 1, 2, 3]],
  ['[{ sls: base }]', [0, 1, 2, 3]],
  ['[{ sls: only_includes }]', [0, 1, 2, 3]],
  ['[{ pkg: none }]', []],
])('the target %s', async (target, expected) => {
  const main = `include: [only_includes]\nlast: { cmd.run: { require: ${target} } }`;
  const plan = await planOf({ 'base.yaml': BASE, 'only_includes.yaml': 'include: base', 'main.yaml': main });
  expect(plan[4].requisites.require).toEqual(expected.map((index) => plan[index].key));
});

test.each(['require', 'watch', 'onchanges', 'onfail'])(
  '%s and its _in form pull the target ahead',
  async (kind) => {
    for (const text of [
      `s: { service.running: { ${kind}: t } }\nx: cmd.run\nt: cmd.run`,
      `s: service.running\nx: cmd.run\nt: { cmd.run: { ${kind}_in: s } }`,
    ]) {
      const plan = await planOf(text);
      expect(plan.map(({ id }) => id)).toEqual(['t', 's', 'x']);
      expect(plan[1].requisites[kind]).toEqual([plan[0].key]);
    }
  },
);

test('listen moves nothing', async () => {
  const plan = await planOf(
    's: { service.running: { listen: a } }\na: { cmd.run: { require: s } }\nb: { cmd.run: { listen_in: s } }',
  );
  expect(plan[0]).toMatchObject({ id: 's', requisites: { listen: [plan[1].key, plan[2].key] } });
});

test('without a reaction, watch is require and listen is refused', async () => {
  const [target, step] = await planOf('a: cmd.run\nb: { pkg.installed: { watch: a } }');
  expect(step.requisites).toMatchObject({ require: [target.key], watch: [] });
  await expect(planOf('a: { cmd.run: { listen_in: b } }\nb: pkg.installed')).rejects.toThrow(
    'main.yaml:1: pkg.installed has no reaction',
  );
});

test('order sorts, and requisites still win', async () => {
  const orders = ['last', -1, 20000, undefined, 10, 2, 'first'];
  const text = orders.map((order) => `o${order}: { cmd.run: { order: ${order ?? ''} } }\n`).join('');
  expect(await idsOf(text)).toEqual(orders.map((order) => `o${order}`).reverse());
  expect(
    await idsOf('a: cmd.run\nb: { cmd.run: { order: last } }\nc: { cmd.run: { order: 1, require: b } }'),
  ).toEqual(['b', 'c', 'a']);
});

test.each([
  [
    'nginx: pkg.installed\nb:\n  cmd.run:\n    require:\n      - pkg: ngnix',
    'main.yaml:5: the "require" target "pkg: ngnix" matches no step. Did you mean "nginx"?',
  ],
  ['nginx: pkg.installed\nb: { cmd.run: { watch_in: { service: nginx } } }', 'Did you mean "pkg: nginx"?'],
  ['b: { cmd.run: { require: { sls: other } } }', 'Add it to "include"'],
  ['b: { cmd.run: { require: { file: /etc/* } } }', 'matches no step'],
  ['b: { cmd.run: { require: b } }', 'is this step itself'],
  ['b: { cmd.run: { require: [{ file: }] } }', 'must be an id'],
])('refuses %j', async (text, message) => {
  await expect(planOf(text)).rejects.toThrow(message);
});

test('a cycle lists its steps and no others', async () => {
  const text =
    'x: { cmd.run: { require: a } }\na: { cmd.run: { require: b } }\nb:\n  cmd.run:\n    onchanges: a';
  await expect(planOf(text)).rejects.toThrow(
    'Remove one requisite.\n' +
      '  "a" (cmd.run, states/main.yaml:2) waits for "b" (states/main.yaml:2)\n' +
      '  "b" (cmd.run, states/main.yaml:4) waits for "a" (states/main.yaml:5)\n    2 |',
  );
});

test('a chain of thousands is ordered', async () => {
  const ids = Array.from({ length: 10_000 }, (_, index) => `s${index}`);
  const text = ids
    .map((id, index) => `${id}: { cmd.run: { require: [${ids[index + 1] ?? ''}] } }`)
    .join('\n');
  expect(await idsOf(text)).toEqual(ids.toReversed());
}, 60_000);

test('any acyclic requisites are respected, and an order that respects them is kept', async () => {
  const ids = [...'abcdefgh'];
  const edge = fc.tuple(
    fc.subarray(ids, { minLength: 2, maxLength: 2 }),
    fc.constantFrom('require', 'watch', 'onchanges', 'onfail'),
    fc.boolean(),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(edge),
      fc.shuffledSubarray(ids, { minLength: ids.length }),
      async (edges, written) => {
        const argsOf = (id) =>
          edges.flatMap(([[early, late], kind, reversed]) => {
            if (reversed) return id === early ? [{ [`${kind}_in`]: late }] : [];
            return id === late ? [{ [kind]: early }] : [];
          });
        const tree = (order) =>
          JSON.stringify(Object.fromEntries(order.map((id) => [id, { 'service.running': argsOf(id) }])));
        const plan = await planOf(tree(written));
        const order = plan.map(({ id }) => id);
        expect(order.toSorted()).toEqual(ids);
        for (const [[early, late], kind] of edges) {
          expect(order.indexOf(early)).toBeLessThan(order.indexOf(late));
          expect(plan[order.indexOf(late)].requisites[kind]).toContain(plan[order.indexOf(early)].key);
        }
        expect(await idsOf(tree(order))).toEqual(order);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
}, 60_000);

test("a step's key outlasts an edit of its name, unless names makes several steps", async () => {
  const keysOf = async (text) => (await planOf(text)).map(({ key }) => key);
  expect(await keysOf('a: { cmd.run: { name: one } }')).toEqual(
    await keysOf('a: { cmd.run: { name: two } }'),
  );
  const several = await keysOf('a: { cmd.run: { names: [x, y, { z: [{ name: x }] }] }, pkg.installed: {} }');
  expect(new Set(several).size).toBe(4);
});

test.each([
  ['{}', true],
  ['{ require: a, order: last, failhard: false }', true],
  ['{ unless: x }', true],
  ...[
    'onchanges: a',
    'onfail: a',
    'onlyif: x',
    'creates: /x',
    'retry: true',
    'timeout: 1s',
    'run_once: true',
  ].map((control) => [`{ ${control} }`, false]),
])('a step with %s is batchable: %s', async (args, expected) => {
  expect((await planOf(`a: cmd.run\nb: { pkg.installed: ${args} }`))[1].batchable).toBe(expected);
});
