import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';

let host;
let project;
let apply;

const ENV = 'bin_env: /home/plain/env/bin/python, user: plain';
const LOCAL = `${ENV}, no_index: true, find_links: /srv/wheels`;
const listed = () =>
  host.sh('cd /home/plain/env/lib/*/site-packages; ls | sed s/.dist-info//').trim().split('\n');

beforeAll(async () => {
  host = await startHost('managers');
  ({ project, apply } = sceneOn(host));
  host.sh(
    'mkdir /srv/wheels && cd /srv/wheels && python3 - Web_App-1.9:base Web_App-1.10:base Web_App-2.0 base-1 tool-1 tool-2 loose-3',
    {
      input: readFileSync(new URL('wheels.py', import.meta.url)),
    },
  );
  host.sh("su plain -c 'python3 -m venv --without-pip --system-site-packages /home/plain/env'");
});

test('requirements, files of them and wheels are installed as the user, once', async () => {
  project.write('states/requirements.txt', '# Tools\r\ntool==1  # not 2\r\n');
  const states = `
app: { pip.installed: { pkgs: ['web.app >= 1.9, < 2', /srv/wheels/loose-3-py3-none-any.whl], ${LOCAL} } }
file: { pip.installed: { requirements: [salt://requirements.txt, salt://more.txt], ${LOCAL} } }
`;
  project.write('states/more.txt', 'base');
  const { steps } = await apply(states);
  expect(steps.app.changes, steps.app.comment).toEqual({
    base: { old: null, new: '1' },
    loose: { old: null, new: '3' },
    'web-app': { old: null, new: '1.10' },
  });
  expect(listed(), steps.file.comment).toEqual(['Web_App-1.10', 'base-1', 'loose-3', 'tool-1']);
  expect(host.sh('find /home/plain/env ! -user plain')).toBe('');
  expect((await apply(states, '--dry-run')).statuses).toEqual({ app: 'ok', file: 'ok' });
});

test('upgrade and removal report what moved, and a failure has the words of pip', async () => {
  const { steps, statuses } = await apply(`
tool: { pip.installed: { upgrade: true, ${LOCAL} } }
base: { pip.installed: { upgrade: true, ${LOCAL} } }
gone: { pip.removed: { pkgs: [loose, web-app<1, never], ${ENV} } }
tool==9: { pip.installed: { ${LOCAL} } }
nowhere: { pip.installed: { bin_env: /srv/none } }
`);
  expect(statuses).toEqual({
    tool: 'changed',
    base: 'ok',
    gone: 'changed',
    'tool==9': 'failed',
    nowhere: 'failed',
  });
  expect(listed()).toEqual(['Web_App-1.10', 'base-1', 'tool-2']);
  expect(steps['tool==9'].comment).toContain('from versions: 1, 2');
  expect(steps.nowhere.comment).toContain('/srv/none does not exist');
});

test('secrets reach pip, but not its arguments', async () => {
  host.sh(`mkdir -p /srv/Zq7index/loose /srv/Zq7links /srv/Zq7file
cp /srv/wheels/loose-3* /srv/Zq7index/loose; cp /srv/wheels/tool-1* /srv/Zq7links; cp /srv/wheels/Web_App-2* /srv/Zq7file
cd /srv/Zq7index/loose; echo "<a href='$(ls)'>it</a>" >/tmp/page; mv /tmp/page index.html
printf '#!/bin/sh\\necho "$*" >>/tmp/arguments; exec /home/plain/env/bin/python -m pip "$@"\\n' >/srv/pip; chmod +x /srv/pip`);
  const { steps, report } = await apply(`
all:
  pip.installed:
    pkgs: [loose, tool==1, !command 'echo /srv/Zq7file/Web_App-2.0-py3-none-any.whl']
    bin_env: /srv/pip
    user: plain
    index_url: !command echo file:///srv/Zq7index
    find_links: !command echo /srv/Zq7links
`);
  expect(listed(), steps.all.comment).toEqual(['Web_App-2.0', 'base-1', 'loose-3', 'tool-1']);
  expect(host.sh('grep install /tmp/arguments')).toBe('install --requirement /dev/stdin -- loose tool==1\n');
  expect(JSON.stringify(report)).not.toMatch(/Zq7|process list/);
});
