import { expect, test } from 'vitest';
import { described, project } from './project.js';

const CORE = `
bin: { file.managed: { name: /opt/bin } }
daemon: { service.running: {} }
`;
const MISSING = 'states/app.yaml:1: the "require" target "file: /opt/bim" matches no step.';

const appWith = (requisite: string, files = {}) =>
  project(
    {
      'top.yaml': "'*': [app]\nweb1: [core, other]",
      'core.yaml': CORE,
      'other.yaml': '{}',
      'app.yaml': `app: { service.running: { ${requisite} } }`,
      ...files,
    },
    { states: ['app'] },
  );

/** What `compile` refuses. The check before a login, and `validate`, must refuse the same. */
async function refusalOf(requisite: string, files = {}) {
  const tree = await appWith(requisite, { 'top.yaml': "'*': [app, core, other]", ...files });
  const refusal = described(await tree.compile());
  expect(described(await tree.precheck())).toBe(refusal);
  expect(described(await tree.validate())).toBe(refusal);
  return refusal;
}

test.each([
  ['require: { file: /opt/bin }', ['bin']],
  ['watch: { file: /opt/* }', ['bin']],
  ['listen: [daemon]', ['daemon']],
  ['require_any: [{ sls: core }]', ['bin', 'daemon']],
  ['require_in: [daemon]', undefined],
  ['watch_in: [bin]', undefined],
])('%s is looked up in the top file, and adds no step to the run', async (requisite, ids) => {
  const compiled = await (await appWith(requisite)).compile();
  expect(compiled.plan.map(({ id }) => id)).toEqual(['app']);
  expect(compiled.outside?.list().map(({ id }) => id)).toEqual(ids);
  expect(await refusalOf(requisite)).toBe('');
});

test('only the states of that host count, and the refusal is the usual one', async () => {
  const tree = await appWith('require: [bin]');
  const usual =
    /^states\/app.yaml:1: the "require" target "bin" matches no step. Is the state that declares it included\?\n.*$/;
  expect(described(await tree.compile('db1'))).toMatch(usual);
  expect(await refusalOf('require: [bin]', { 'top.yaml': undefined })).toMatch(usual);
  expect(await refusalOf('require: { file: /opt/bim }')).toContain(MISSING);
});

test('the top file is not read while all requisites match', async () => {
  const tree = await appWith('', { 'top.yaml': '[' });
  expect(await tree.validate()).toMatchObject({ problems: [], files: 1 });
});

test.each(['watch_in', 'listen_in', 'onchanges_in', 'onfail_in', 'prereq', 'prereq_in'])(
  '%s needs a step that runs',
  async (key) => {
    expect(await refusalOf(`${key}: [daemon]`)).toMatch(/matches no step.*Apply with --state core,app\./);
  },
);

test.each([
  ['require: [daemon]', 'daemon: { service.running: { watch: [app] } }'],
  ['require_in: [daemon]', 'daemon: { service.running: { listen: [app] } }'],
  ['require: { sls: core }', 'daemon: { service.running: { prereq: [app] } }'],
  [
    'require: [daemon]',
    'build: { cmd.run: { onchanges: [app] } }\ndaemon: { service.running: { watch: [build] } }',
  ],
])('%s is refused if the outside step reacts to the run: %s', async (requisite, core) => {
  // The step with the requisite is another than the trigger, or the two would form a cycle.
  const app = `app: { file.managed: { name: /opt/app } }\nnext: { pkg.installed: { ${requisite} } }`;
  expect(await refusalOf('', { 'core.yaml': core, 'app.yaml': app })).toContain(
    '"daemon" must run when "app" changes. Apply with --state core,app.',
  );
});

test('use and extend do not look outside the run', async () => {
  expect(await refusalOf('use: [daemon]')).toContain('the "use" target "daemon" matches no step');
  const extending = { 'app.yaml': 'extend: { daemon: { service: { enable: true } } }' };
  expect(await refusalOf('', extending)).toContain('there is no id "daemon" to extend');
});

test('a mistake among the states of the top file matters only where it is needed', async () => {
  const files = {
    'other.yaml': 'a: [',
    'core.yaml': `${CORE}odd: { custom.thing: {} }\nlost: { file.managed: { source: absent } }`,
  };
  expect(await refusalOf('require: [bin]', files)).toBe('');
  expect(await refusalOf('require: [odd]', files)).toMatch(
    /core.yaml:4: .*"custom.thing".* "app" \(states\/app.yaml:1\) needs "odd"/,
  );
  expect(await refusalOf('require: [lost]', files)).toMatch(/core.yaml:5: no source "absent"/);
  expect(await refusalOf('require: { sls: other }', files)).toMatch(/other.yaml:1: .* needs "other"/);
  const refusal = await refusalOf('require: { file: /opt/bim }', files);
  expect(refusal).toContain(MISSING);
  expect(refusal).toMatch(
    /other.yaml:1: a missing target may be in the top file's state "other", which could not be read: /,
  );
  expect(await refusalOf('require: [x]', { 'top.yaml': "'*': [gone]" })).toMatch(
    /could not be read: there is no state "gone"/,
  );
});

test('a target that facts may bring is judged once they are known', async () => {
  const files = {
    'other.yaml': '{{#if (eq facts.os "Debian")}}\napt: { pkg.installed: {} }\n{{/if}}',
  };
  const tree = await appWith('require: [apt]', files);
  expect((await tree.precheck()).problems).toEqual([]);
  expect((await tree.compile()).ok).toBe(true);
  expect(described(await tree.compile('web1', { os: 'Fedora' }))).toContain('"apt" matches no step');
  expect(await refusalOf('require: { file: /opt/bim }', files)).toContain(MISSING);
});

test('a state that asks the host does not hide a missing target', async () => {
  const tree = await appWith('require: { file: /opt/bim }', {
    'other.sls': "{{ salt['cmd.run']('hostname') }}: pkg.installed",
  });
  expect((await tree.precheck()).problems).toEqual([]);
  const { problems } = await tree.compile();
  expect(problems.map(({ message }) => message.includes('asks the host'))).toEqual([false, true]);
  expect(described({ problems })).toContain(MISSING);
});

test('steps of the run that such a target covers keep their order', async () => {
  const tree = await appWith('', {
    'other.yaml': 'include: [core, late]',
    'late.yaml': 'late: { pkg.installed: { order: last } }',
    'app.yaml': 'include: [late]\napp: { service.running: { require: { sls: other } } }',
  });
  const compiled = await tree.compile();
  expect(compiled.plan.map(({ id }) => id)).toEqual(['late', 'app']);
  expect(compiled.outside.list().map(({ id }) => id)).toEqual(['bin', 'daemon']);
});
