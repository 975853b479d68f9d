import { createServer } from 'node:http';
import { symlinkSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compiled, onLocalHosts, shown } from './local-tree.js';

const server = createServer((request, response) => {
  if (request.url === '/moved') response.writeHead(302, { location: '/text' }).end();
  else if (request.url === '/text') response.end('1.2\n');
  else if (request.url === '/large') response.end('x'.repeat(2 ** 21));
  else if (request.url === '/jinja') response.end('{{ pillar }}');
  else if (!request.url.startsWith('/echo')) response.writeHead(404).end('gone');
  else {
    const { method, url, headers } = request;
    response.setHeader('content-type', 'application/json');
    request.on('data', (body) =>
      response.end(JSON.stringify([method, url, headers['x-a'], headers.authorization, String(body)])),
    );
  }
});
let base;
beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  base = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

const folder = onLocalHosts({
  'pillar/p.sls': '',
  'd/a b.conf': 'one\nTwo\n',
  'd/sub/c.conf': 'k: [1]',
  'd/sub/t.txt': '{{ 1 }}',
});
symlinkSync('a b.conf', folder.path('d/link'));

/** The values of the expressions, or the error. In them, `d` is a folder of the host. */
async function ask(...expressions) {
  const head = `{% set d, base = '${folder.path('d')}', '${base}' %}`;
  folder.write(
    'states/main.sls',
    `${head}\na: { test.show_notification: [text: {{ [${expressions.join()}] | tojson | tojson }}] }`,
  );
  const [text] = [await compiled(folder)].flat();
  return text.startsWith('[') ? JSON.parse(text.replaceAll(folder.path('d'), 'D')) : text;
}

test('http.query and cp read from a server', async () => {
  expect(
    await ask(
      "salt.http.query(base ~ '/moved', status=True, backend='requests')",
      "salt.http.query(base ~ '/absent')",
      `salt.http.query(base ~ '/echo', method='POST', params={'q': 'a b'}, header_dict={'X-A': '"'}, data='@x\\ny', username='u', password='p', decode=True).dict`,
      "salt.cp.get_url(base ~ '/text', None), salt.cp.get_file_str(base ~ '/absent')",
    ),
  ).toEqual([
    { body: '1.2\n', status: 200 },
    { status: 404, error: 'HTTP 404' },
    ['POST', '/echo?q=a+b', '"', 'Basic dTpw', '@x\ny'],
    '1.2\n',
    false,
  ]);
  expect(await ask("salt.http.query(base ~ '/large')")).toContain('at most 1024 KiB');
});

test("neither a server's text nor a host's file becomes a template", async () => {
  expect(await ask("salt.slsutil.renderer(string=salt.http.query(base ~ '/jinja').body)")).toContain(
    'came from the host',
  );
  expect(await ask("salt.slsutil.renderer(d ~ '/sub/t.txt')")).toContain('holds Jinja');
  expect(await ask("salt.slsutil.renderer(d ~ '/sub/c.conf')")).toEqual([{ k: [1] }]);
});

test('files are found, searched and hashed', async () => {
  expect(
    await ask(
      "salt.file.find(d, name='*.conf'), salt.file.find(d, type='f', maxdepth=1, print='name')",
      "salt.file.find(d ~ '/s*', type='d'), salt.file.find(d ~ '/absent; echo')",
      "salt.file.path_exists_glob(d ~ '/a *'), salt.file.path_exists_glob(d ~ '/z*')",
      "salt.file.grep(d ~ '/a *', 'two', '-i').stdout, salt.file.search(d ~ '/link', '^two', flags=['IGNORECASE', 'MULTILINE'])",
      "salt.file.get_hash(d ~ '/sub/c.conf', 'md5') == 'k: [1]' | md5, salt.file.check_hash(d ~ '/sub/c.conf', 'k: [1]' | sha256)",
      "salt.file.stats(d ~ '/link').size, salt.file.is_chrdev('/dev/null'), salt.file.access(d ~ '/link', 'x')",
    ),
  ).toEqual([
    ['D/a b.conf', 'D/sub/c.conf'],
    ['a b.conf', 'link'],
    ['D/sub'],
    [],
    true,
    false,
    'Two',
    true,
    true,
    true,
    8,
    true,
    false,
  ]);
});

test('file.find reads a name as Salt does, and a path may begin with ~', async () => {
  expect(
    await ask(
      "salt.file.find(d, name='*.(txt|zip)'), salt.file.find(d, iname='C?.CONF')",
      "salt.file.path_exists_glob('~/'), salt.file.access('~', 'f'), salt.file.find('~', maxdepth=0) == [grains.home]",
    ),
  ).toEqual([['D/sub/t.txt'], ['D/sub/c.conf'], true, true, true]);
});

test('no shell reads a command with python_shell=False', async () => {
  expect(
    await ask(
      `salt.cmd.run('echo "a  b" $x; echo *', python_shell=False), salt.cmd.run('echo a; echo b')`,
      "salt.environ.has_value('PATH'), salt.environ.get('NO_SUCH_NAME', 'none')",
    ),
  ).toEqual(['a  b $x; echo *', 'a\nb', true, 'none']);
});

test("the controller decrypts no PGP message of a host's", async () => {
  folder.write('d/message', '-----BEGIN PGP MESSAGE----- x -----END PGP MESSAGE-----');
  const text = `{{ salt.file.read('${folder.path('d/message')}') }}`;
  folder.write('states/main.sls', `#!jinja|yaml|gpg\n${shown(text)}`);
  expect(await compiled(folder)).toContain('a PGP message that came from the host');
});

test.each(['latest_version', 'available_version', 'upgrade_available'])(
  'pkg.%s is refused with --facts, and leaves no promise rejected',
  async (name) => {
    folder.write('states/main.sls', shown(`{{ salt.pkg.${name}('vim') }}`));
    expect(await compiled(folder, {}, { factsFile: folder.path('facts.json') })).toContain('asks the host');
  },
);
