// Compares with Debian's python3-jinja2 and python3-yaml, which the lab installs. It needs no host.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { JinjaError } from '../../../src/template/jinja/index.js';
import { generate } from './generate.js';
import { files, invalid, valid, variables } from './probes.js';
import { render } from './render.js';

const probes = (sources) => sources.map((source) => ({ source, files, variables }));
const generated = generate(
  Number(process.env.TSSH_JINJA_CASES ?? 500),
  Number(process.env.TSSH_JINJA_SEED ?? 1),
);
const groups = { valid: probes(valid), invalid: probes(invalid) };
const answers = new Map();

beforeAll(() => {
  const cases = [...groups.valid, ...groups.invalid, ...generated.flatMap((group) => group.cases)];
  const oracle = fileURLToPath(new URL('oracle.py', import.meta.url));
  const output = execFileSync('/usr/bin/python3', ['-I', '-X', 'utf8', oracle], {
    input: JSON.stringify(cases),
    maxBuffer: 2 ** 28,
  });
  JSON.parse(output).forEach((answer, index) => answers.set(cases[index], answer));
}, 300_000);

async function differences(cases) {
  const found = [];
  for (const one of cases) {
    const ours = await render(one.source, one).then(
      (text) => ({ text }),
      (error) => {
        if (!(error instanceof JinjaError)) throw error;
        return { error: error.reason };
      },
    );
    const theirs = answers.get(one);
    if (ours.text !== theirs.text) found.push({ source: one.source, options: one.options, ours, theirs });
  }
  return found.sort((a, b) => a.source.length - b.source.length).slice(0, 10);
}

const rendered = (cases) => cases.filter((one) => 'text' in answers.get(one));

test('hard templates render as in Jinja2', async () => {
  expect(await differences(groups.valid)).toEqual([]);
  expect(rendered(groups.valid)).toEqual(groups.valid);
});

test('what Jinja2 refuses is refused', async () => {
  expect(await differences(groups.invalid)).toEqual([]);
  expect(rendered(groups.invalid)).toEqual([]);
});

test.each(generated)(
  'generated $kind render as in Jinja2',
  async ({ cases }) => {
    expect(await differences(cases)).toEqual([]);
    expect(rendered(cases).length).toBeGreaterThan(cases.length / 3);
  },
  120_000,
);
