// Records what a release offers and stores. Usage: record.js BUILT-CHECKOUT FOLDER
// Run it once for a release. Recording an old release's folder again with a later build would hide a break.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cliIn, localHosts } from './cli.js';
import { commandLine, library, syntax } from './inputs.js';
import { outputs } from './outputs.js';

const [checkout, out] = process.argv.slice(2).map((path) => resolve(path));
const cli = join(checkout, 'dist/tssh.js');
const scratch = mkdtempSync(join(tmpdir(), 'tssh-record-'));
const folder = (name) => mkdirSync(join(scratch, name), { recursive: true });
const save = (name, content) => writeFileSync(join(out, name), String(content));

mkdirSync(out, { recursive: true });
const bare = cliIn(cli, folder('bare'));
save('command-line.txt', await commandLine(bare));
save('library.txt', library(cli, checkout));
save('syntax.txt', await syntax(bare));
save('outputs.txt', await outputs(cli, folder('outputs')));
save('stored.json', `${JSON.stringify(await stored(folder('stored')), null, 2)}\n`);
rmSync(scratch, { recursive: true });

/** Runs one job that leaves each of four hosts in another condition, and returns every file as [mode, text]. */
async function stored(root) {
  const tssh = cliIn(cli, root, {
    'inventory/hosts.yaml': localHosts(root, ['changed', 'pending', 'stale', 'held']),
    'states/top.yaml': "'changed,pending,held': [site]\nstale: [slow]\n",
    'states/site.yaml': `config:
  file.managed: { name: '{{vars.dir}}/app.conf', contents: new, mode: '0644' }
extra:
  file.managed: { name: '{{vars.dir}}/extra.conf', contents: extra, mode: '0644' }
restart:
  cmd.wait: { name: 'test ! -e broken && echo restart >> restarts', cwd: '{{vars.dir}}', watch: [config] }
`,
    'states/slow.yaml': `migrate:
  cmd.run: { name: 'touch began; sleep 6; exit 7', cwd: '{{vars.dir}}', creates: '{{vars.dir}}/began' }
`,
    'states/secret.yaml': `password:
  file.managed: { name: '{{vars.dir}}/password', contents: '{{vars.password}}' }
`,
    'changed/app.conf': 'old\n',
    'pending/broken': '',
    'stale/app.conf': '',
    'held/app.conf': 'old\n',
  });
  await tssh(['secret', 'keygen']);
  const { stdout: value } = await tssh(['secret', 'encrypt', '--name', 'password'], {
    input: 'correct horse',
  });
  writeFileSync(
    join(root, 'inventory/secrets.yaml'),
    `defaults:\n  vars:\n${value.replace(/^(?=.)/gm, '    ')}`,
  );
  await tssh(['hold', 'held', '--reason', 'disk incident']);
  // The timeout abandons `migrate`, which then ends on its host and leaves its journal there.
  const { stdout: report } = await tssh(['apply', '*', '--timeout', '5s', '--json']);
  writeFileSync(join(root, 'report.json'), JSON.stringify(JSON.parse(report)));
  await sleep(4000);

  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const anonymous = (text) =>
    text
      .replaceAll(root, '<root>')
      .replaceAll(boot, '00000000-0000-0000-0000-000000000000')
      .replaceAll(new RegExp(`(?<=["@ ])${hostname()}\\b`, 'g'), 'controller')
      .replaceAll(new RegExp(`(?<=^|[" ])${userInfo().username}(?=["@])`, 'g'), 'operator');
  const files = readdirSync(root, { recursive: true })
    .sort()
    .map((path) => [path, statSync(join(root, path))])
    // The scripts of a journal are run once and never read back.
    .filter(([path, stat]) => stat.isFile() && !/\.d\/.*\.(sh|script)$/.test(path))
    .map(([path, { mode }]) => [
      anonymous(path),
      [(mode & 0o777).toString(8), anonymous(readFileSync(join(root, path), 'utf8'))],
    ]);
  return Object.fromEntries(files);
}
