// Makes docs/view.svg: runs an apply on the demo's servers in tmux, and draws what the terminal shows.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { svgOf } from './svg.js';

const SIZE = { columns: 100, rows: 17 };
const CLI = resolve('dist/tssh.js');
const HOSTS = Array.from({ length: 12 }, (_, i) => `web${String(i + 1).padStart(2, '0')}`);

const demo = spawn(process.execPath, [CLI, 'demo', '--keep', '--json'], {
  stdio: ['ignore', 'pipe', 'ignore'],
});
try {
  const { dir } = await documentOf(demo.stdout);
  setScene(dir);
  writeFileSync('docs/view.svg', svgOf(await capture(dir), SIZE.columns));
} finally {
  demo.kill();
  if (demo.exitCode === null) await once(demo, 'exit');
}

async function documentOf(stream) {
  let text = '';
  for await (const piece of stream) {
    text += piece;
    if (text.endsWith('\n}\n')) return JSON.parse(text);
  }
  throw new Error('The demo ended before its servers were up.');
}

/** Replaces the demo's project with twelve hosts on one of its servers, each with a folder of its own. */
function setScene(dir) {
  const { web1 } = parse(readFileSync(join(dir, 'inventory/zz-demo.yaml'), 'utf8')).hosts;
  const settingsOf = (name, i) => {
    const root = join(dir, 'scene', name);
    // Each host of the second batch pauses at a different line of its build, so that the picture is reproducible.
    const vars = { root, pause_at: i < 4 || i > 8 ? 0 : i - 3, port: name === 'web03' ? '80a' : 8080 };
    return [name, { ...web1, state_dir: `${root}-state`, vars }];
  };
  for (const folder of ['inventory', 'states']) rmSync(join(dir, folder), { recursive: true });
  cpSync(new URL('states', import.meta.url), join(dir, 'states'), { recursive: true });
  writeFileSync(join(dir, 'hosts.yaml'), stringify({ hosts: Object.fromEntries(HOSTS.map(settingsOf)) }));
}

async function capture(dir) {
  const { NO_COLOR, ...env } = process.env;
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(dir, 'tmux'), ...words], {
      cwd: dir,
      env,
    }).toString();
  const apply = [CLI, 'apply', 'web*', '--inventory', 'hosts.yaml', '--batch', '4,5', '--max-fail', '1'];
  tmux('new-session', '-d', '-x', SIZE.columns, '-y', SIZE.rows, process.execPath, ...apply);
  try {
    for (let waited = 0; waited < 60_000; waited += 250) {
      await sleep(250);
      const screen = tmux('capture-pane', '-p', '-e');
      if (screen.match(/›.*\d\.\ds/g)?.length === 5) return screen;
    }
    throw new Error(`The run did not come to its scene:\n${tmux('capture-pane', '-p')}`);
  } finally {
    tmux('kill-server');
    writeFileSync(join(dir, 'scene', 'go'), '');
  }
}
