import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from './stage.js';
import { startWebServer } from './web-server.js';

const hashOf = (text, algorithm = 'sha256') => createHash(algorithm).update(text).digest('hex');
const BODY = 'body\n'.repeat(30_000);
const source_hash = `sha256=${hashOf(BODY)}`;
const managed = (args, comment?) => ['file.managed', args, comment];

let host, web, stage;
beforeAll(async () => {
  host = await startHost('busybox');
  host.sh('mkdir -p /srv; echo old >/srv/old');
  web = await startWebServer({
    '/file': BODY,
    '/SUMS': `${hashOf('x', 'sha512')}  other\n${hashOf(BODY, 'sha512')} *./file\n`,
    '/moved': (response) => response.writeHead(302, { location: '/file' }).end(),
    '/downgrade': (response) => response.writeHead(302, { location: `${web.http}/file` }).end(),
    '/broken': (response) => response.writeHead(500).end('oops'),
    '/cut': (response) =>
      response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy()),
  });
  stage = stageOn(host, { vars: { app: { motd: ['one', 'two'] } } }, web.env);
});

test('each kind of source gives its content', async () => {
  stage.project.write('states/fallback', 'fallback\n');
  stage.project.write('states/plain.txt', '{{a}} {{b}}');
  await stage.converge({
    '/srv/listed': managed({ source: `${web.https}/file`, source_hash: `${web.https}/SUMS` }),
    '/srv/moved': managed({ source: `${web.https}/moved`, skip_verify: true }),
    '/srv/http': managed({ source: `${web.http}/file`, source_hash: hashOf(BODY, 'md5') }),
    '/srv/copied': managed({ source: ['salt://none', '/srv/none', '/srv/http', 'fallback'] }),
    '/srv/last': managed({ source: [{ [`${web.https}/none`]: source_hash }, 'salt://fallback'] }),
    '/srv/rendered': managed({
      source: 'plain.txt',
      template: 'handlebars',
      defaults: { a: 1, b: 2 },
      context: { b: 3 },
    }),
    '/srv/jinja': managed({ source: 'salt://plain.txt', template: 'jinja', context: { a: 'x', b: true } }),
    '/srv/pillar': managed({ contents_pillar: 'app:motd' }),
  });
  for (const name of ['listed', 'moved', 'http', 'copied'])
    expect(stage.text(`/srv/${name}`) === BODY, name).toBe(true);
  expect(host.sh('cd /srv; cat last pillar rendered jinja')).toBe('fallback\none\ntwo\n1 3x True');
});

test('a URL is fetched once for all hosts, and not at all where it is not needed', async () => {
  const { project } = stageOn(host);
  project.writeInventory({ web1: host, web2: host });
  project.write(
    'states/main.yaml',
    `/srv/of-{{host.name}}: { file.managed: { source: '${web.https}/file', source_hash: ${source_hash} } }\n` +
      `/srv/guarded: { file.managed: { source: '${web.https}/never', skip_verify: true, creates: /srv } }\n`,
  );
  for (const expected of [['/file'], []]) {
    web.asked.length = 0;
    expect((await project.tssh(['apply', '*', '--parallel', '1'], { env: web.env })).code).toBe(0);
    expect(web.asked).toEqual(expected);
  }
});

test('a source that cannot be had leaves the old bytes', async () => {
  const from = (source, comment, more = { source_hash }) =>
    managed({ name: '/srv/old', source, ...more }, comment);
  await stage.refuse({
    hash: from(`${web.https}/file`, `has the sha256 hash ${hashOf(BODY)}`, { source_hash: hashOf('other') }),
    unlisted: from(`${web.https}/moved`, 'lists no hash for "moved"', { source_hash: `${web.https}/SUMS` }),
    absent: from(
      `${web.https.replace('//', '//me:word@')}/none?token=1`,
      `Cannot download ${web.https}/none: HTTP 404`,
    ),
    broken: from(`${web.https}/broken`, 'HTTP 500'),
    cut: from(`${web.https}/cut`, 'cut short', { skip_verify: true }),
    downgrade: from(`${web.https}/downgrade`, 'not https'),
    onHost: from('/srv/none', 'does not exist on the host', {}),
  });
  await stageOn(host).refuse({ untrusted: from(`${web.https}/file`, 'certificate') });
  expect(stage.text('/srv/old')).toBe('old\n');
});
