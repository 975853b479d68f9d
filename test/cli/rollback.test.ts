import { expect, test } from 'vitest';
import { makeLocalHost, makeProject } from '../support/index.js';

test("a rollback renders the states with its job's pillar, where only that differs from the project's", async () => {
  const host = makeLocalHost();
  host.sh('echo old >conf');
  const project = makeProject({
    'live.sls': 'log: restarts\n',
    'states/top.yaml': "'*': [app]\n",
    'states/app.sls': `
conf:
  file.managed: [{ name: ${host.dir}/conf }, { contents: new }]
restart:
  cmd.wait: [{ name: "cat conf >>{{ pillar.get('log', 'wrong') }}" }, { cwd: ${host.dir} }, { watch: [conf] }]
`,
  });
  project.writeInventory({ web1: host });
  // These flags are what rollback takes from the job, so the pillar is all that it adds.
  const flags = [
    '--inventory',
    project.path('inventory'),
    '--states',
    project.path('states'),
    '--var',
    'a=1',
  ];
  expect(await project.tssh(['apply', 'web1', '--pillar', 'live.sls'])).toMatchObject({ code: 0 });
  expect(await project.tssh(['rollback', ...flags])).toMatchObject({ code: 0 });
  expect(host.sh('cat restarts')).toBe('new\nold\n');
});
