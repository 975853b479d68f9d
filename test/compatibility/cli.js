// Runs a build of tssh in a folder. Plain JavaScript, because record.js runs without vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes `files` into `root`, and returns a function that runs `cli` there, with `root` as HOME. */
export function cliIn(cli, root, files = {}) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const env = { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, HOME: root, LANG: 'C.UTF-8' };
  return async (args, { input = '', onStdout } = {}) => {
    const child = spawn(process.execPath, [cli, ...args], { cwd: root, env });
    const output = { stdout: '', stderr: '' };
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output.stdout += text;
      onStdout?.(output.stdout, child);
    });
    // A command may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    const [code] = await once(child, 'close');
    return { code, ...output };
  };
}

/** Inventory text for hosts on the local transport. Each has the folder `root/NAME` as `vars.dir`. */
export function localHosts(root, names) {
  const entry = (name) =>
    `  ${name}: { transport: local, state_dir: ${root}/${name}/state, vars: { dir: ${root}/${name} } }\n`;
  return `hosts:\n${names.map(entry).join('')}`;
}
