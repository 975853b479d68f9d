import { expect, test } from 'vitest';
import { readVerdict } from '../../../src/resources/api/output.js';
import { closedPort } from '../aliases.js';
import { stackOf } from './stack.js';

const HOSTILE = `a b'"; touch DIR/owned; $(touch DIR/owned) {{vars.x}}\n- key: *value`;

test("another host's outputs reach arguments, templates and commands as text, and a secret one is in no record", async () => {
  const stack = stackOf({
    db: `
init: { cmd.run: { name: cp DIR/seed DIR/token, creates: DIR/token } }
token: { cmd.read: { name: cat DIR/token, format: json, secret: true, require: [init] } }
odd: { file.read: { name: DIR/odd } }`,
    web: `
conf:
  file.managed:
    name: DIR/{{lookup (output "token" host="db") "file"}}
    source: ./conf.hbs
    context: { first: '{{upper (lookup (output "token" host="db") "value")}}' }
join:
  cmd.run:
    name: printf %s {{quote (output "odd" host="db")}} >DIR/joined
    unless: test -e DIR/joined -a -n {{quote (output "odd" host="db")}}`,
  });
  stack.write(
    'states/conf.hbs',
    '{{first}} {{#with (output "token" host="db")}}{{#each ports}}{{this}},{{/each}}{{#if value}}{{output "odd" host="db"}}{{/if}}{{/with}}',
  );
  const hostile = HOSTILE.replaceAll('DIR', stack.host.dir);
  stack.write('seed', '{"value": "s3cret-token", "file": "join.conf", "ports": [80, 443]}');
  stack.write('odd', `${hostile}\n`);
  stack.host.sh(`cp ${stack.path('seed')} ${stack.path('odd')} .`);

  const planned = await stack.apply('*', { dryRun: true });
  expect([planned.step('db', 'token'), planned.step('web', 'conf')]).toMatchObject([
    { status: 'ok', uncertain: true },
    { status: 'changed', uncertain: true },
  ]);
  expect(planned.step('web', 'join').operations.join()).toContain('touch');

  const { code, stdout } = await stack.run('apply * --diff --events');
  expect([code, stack.host.sh('cat join.conf; echo; cat joined; ls | grep -c owned || :')]).toEqual([
    0,
    `S3CRET-TOKEN 80,443,${hostile}\n${hostile}0\n`,
  ]);
  const records = stack.host.sh(`find ${stack.path('.tssh')} state-* -type f -exec cat {} +`);
  expect(stdout + records).not.toMatch(/s3cret/i);

  // db is not a target, and is read all the same.
  expect((await stack.apply('web')).hosts.web.status).toBe('ok');
});

test("a command's output is used, and a step that needs one that did not run does not run", async () => {
  const stack = stackOf({
    web: `
use: { file.managed: { name: DIR/used, contents: 'got {{output "make"}}', mode: '{{output "mode"}}' } }
make: { cmd.run: { name: echo made; touch DIR/made, creates: DIR/made } }
mode: { cmd.read: { name: echo 640 } }`,
  });
  expect((await stack.apply('*', { dryRun: true })).step('web', 'use').uncertain).toBe(true);
  await stack.apply();
  expect(stack.host.sh('cat used; stat -c %a used; rm used')).toBe('got made\n640\n');
  expect((await stack.apply()).step('web', 'use')).toMatchObject({
    status: 'ok',
    comment: 'it needs the output of make, which did not run',
  });
});

test('what a later step reads as a secret is in no diff of its file, and nowhere in the record', async () => {
  const stack = stackOf({
    web: `
edit: { file.append: { name: DIR/conf, text: port=2 } }
make: { cmd.run: { name: tr a-z A-Z <DIR/seed | tee DIR/token } }
conf: { file.read: { name: DIR/conf, secret: true } }
token: { cmd.read: { name: cat DIR/token, secret: true } }`,
  });
  stack.host.sh('echo password=s3cret-one >conf; echo s3cret-two >seed');
  const { code, stdout } = await stack.run('apply * --diff');
  expect([code, stdout]).toEqual([0, expect.stringContaining('a step reads it as a secret')]);
  expect(stdout).not.toContain('s3cret-one');
  const record = stack.host.sh(`cat ${stack.path('.tssh')}/jobs/*`);
  expect(record).toContain('"stdout":"********');
  expect(record).not.toMatch(/s3cret/i);
  expect((await stack.run('rollback')).stdout).toContain('put it back');
});

test('a read runs in its turn, and an output that is bad or too large fails only what uses it', async () => {
  const { step } = await stackOf({
    web: `
first: { file.managed: { name: DIR/first, contents: one } }
after: { cmd.read: { name: 'cat DIR/first; echo >>DIR/reads' } }
reads: { cmd.read: { name: 'wc -l <DIR/reads' } }
broken: { cmd.read: { name: echo hunter2, format: json, secret: true } }
huge: { cmd.read: { name: 'yes' } }
missing: { file.read: { name: DIR/missing } }
long: { cmd.run: { name: seq 20000 } }
null: { cmd.read: { name: echo null, format: json } }
path: { cmd.read: { name: echo salt://top.yaml } }
cut: { file.managed: { name: DIR/a, contents: '{{output "long"}}' } }
mode: { file.managed: { name: DIR/b, mode: '{{output "after"}}' } }
nothing: { file.managed: { name: DIR/c, contents: '{{output "null"}}' } }
var: { file.managed: { name: DIR/d, contents_pillar: '{{output "path"}}' } }
needs: { file.managed: { name: DIR/e, contents: '{{output "missing"}}' } }`,
  }).apply();
  const said = (id: string) => `${step('web', id).status}: ${step('web', id).comment}`;
  expect(['reads', 'broken', 'huge', 'cut', 'mode', 'nothing', 'var', 'needs'].map(said)).toEqual([
    'ok: read "1"',
    'failed: What the command printed is not JSON.',
    expect.stringMatching(/^failed: .*larger than 1 MiB/),
    expect.stringMatching(/^failed: .*output of long.*65,536 bytes/),
    expect.stringMatching(/^failed: With the outputs that it uses: .*mode/),
    expect.stringMatching(/^failed: .*is null/),
    expect.stringMatching(/^failed: .*cannot name a file or a var/),
    'skipped: it needs missing (file.read), which failed',
  ]);
});

test('an output may be the hash of a source, but cannot choose a server or a host to read from', async () => {
  const { step } = await stackOf({
    web: `
sum: { cmd.read: { name: "echo a | tee DIR/a | sha256sum | cut -c1-64" } }
url: { cmd.read: { name: 'echo http://127.0.0.1:PORT/sums' } }
other: { cmd.read: { name: 'echo host://webDIR/a' } }
hash: { file.managed: { name: DIR/b, source: DIR/a, source_hash: '{{output "sum"}}' } }
list: { file.managed: { name: DIR/c, source: DIR/a, source_hash: '{{output "url"}}' } }
pip: { pip.installed: { requirements: '{{output "other"}}', bin_env: DIR/venv } }`.replace(
      'PORT',
      closedPort,
    ),
  }).apply();
  expect(['hash', 'list', 'pip'].map((id) => step('web', id).comment)).toEqual([
    'created the file',
    expect.stringContaining('cannot choose where "source_hash" comes from'),
    expect.stringContaining('cannot choose where "requirements" comes from'),
  ]);
});

test('a large whole number in JSON keeps its digits', () => {
  const text = String.raw`[12345678901234567890, -9007199254740993, 42, 1e30, 0.12345678901234567890, "\"12345678901234567890"]`;
  expect(readVerdict(text, 'It', { format: 'json', secret: false }).output.value).toEqual([
    '12345678901234567890',
    '-9007199254740993',
    42,
    1e30,
    0.12345678901234568,
    '"12345678901234567890',
  ]);
});

const run = (command: string) => `x:\n  cmd.run:\n    name: |\n      ${command}`;

test.each([
  [`'{{output "r"}}': test.nop`, /part of an id/],
  ['{{#if (output "r")}}\nx: test.nop\n{{/if}}', /#if in a state file cannot use an output/],
  ['{{#each (split (output "r") ",")}}\nx: test.nop\n{{/each}}', /#each in a state file/],
  [`x: { test.nop: { require: ['{{output "r"}}'] } }`, /"require" shapes the run/],
  [`x: { cmd.run: { env: { '{{output "r"}}': a } } }`, /cannot be a key/],
  [`x: { cmd.run: '{{output "r"}}' }`, /in the place of a state, a step or its arguments/],
  [run('echo {{output "r"}}'), /must be quoted/],
  [run('echo {{concat (quote (output "r")) (output "r")}}'), /must be quoted/],
  [run('echo "a {{quote (output "r")}}"'), /inside quotes/],
  [run('cat <<E\n      {{quote (output "r")}}\n      E'), /here-document/],
  [run('true # {{quote (output "r")}}'), /in a comment/],
  [`x: { test.nop: { unless: 'test {{output "r"}}' } }`, /must be quoted/],
  [`x: { cron.present: { name: 'backup {{output "r"}}' } }`, /must be quoted/],
  ['x: { cmd.script: { source: ./script.hbs } }', /script.hbs, an output comes from a host/],
  [
    `x: { file.managed: { name: DIR/x, source: '{{output "r"}}' } }`,
    /cannot choose where "source" comes from/,
  ],
  [`x: { file.managed: { name: DIR/x, contents: '{{output "r"}}', template: jinja } }`, /template source/],
  [`x: { test.nop: { name: '{{output "rr"}}' } }`, /there is no step "rr"/],
  [`y: test.nop\nx: { test.nop: { name: '{{output "y"}}' } }`, /"y" is a test.nop, which has no output/],
  [`x: { test.nop: { name: '{{output "r" host="nobody"}}' } }`, /"nobody" is no host/],
])('%j does not compile', async (state, message) => {
  const stack = stackOf({ web: `r: { cmd.read: { name: uname } }\n${state}` });
  stack.write('states/script.hbs', '{{#each (split (output "r") ",")}}echo {{this}}{{/each}}');
  const refusal = await stack.apply().then(
    ({ hosts }) => hosts.web.error,
    (error) => error,
  );
  expect(refusal?.message).toMatch(message);
});

test('compile lists where outputs will go', async () => {
  const stack = stackOf({ web: `r: { cmd.read: { name: uname } }\n${run('echo {{quote (output "r")}}')}` });
  stack.write('facts.json', '{}');
  const { json } = await stack.run('compile web --facts facts.json --json');
  expect(json.hosts.web.steps[1]).toMatchObject({
    name: 'echo {{output "r"}}\n',
    args: { name: 'echo {{output "r"}}\n' },
  });
});
