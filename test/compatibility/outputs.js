// Runs every command, and lists its exit code and the fields of its JSON and its events.
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { cliIn, localHosts } from './cli.js';
import { Features } from './features.js';

const STATES = {
  'states/top.yaml': "'web*': [site]\n",
  'states/site.yaml': `
config:
  file.managed: { name: '{{vars.dir}}/app.conf', contents: 'port 80', mode: '0644' }
reload:
  cmd.wait: { name: echo reloaded, watch: [config] }
`,
  'states/failing.yaml': `
once:
  cmd.run: { name: 'true', delegate: web2 }
fails:
  cmd.run: { name: 'echo out; echo err >&2; exit 7' }
skipped:
  test.nop: { require: [fails] }
`,
  'broken/top.yaml': "'*': [typo]\n",
  'broken/typo.yaml': 'x:\n  file.managed: { name: /x, onwer: me }\n',
  'web1/app.conf': 'port 8080\n',
  'web2/app.conf': 'port 8080\n',
};

/** Programs compare these fields with constants, so their values are listed too. */
const CONSTANTS = /\.(version|status|code|state|kind|function|level|stream|dryRun)$/;

export async function outputs(cli, root) {
  // A host that is unreachable: it closes each connection at once.
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const down = `  down: { host: 127.0.0.1, port: ${server.address().port}, connect_timeout: 1s }\n`;
  const tssh = cliIn(cli, root, {
    ...STATES,
    'inventory/hosts.yaml': localHosts(root, ['web1', 'web2']) + down,
  });
  const found = new Features();

  /** Runs `line` with `--json`, and lists the result under `name`. */
  async function observe(name, line, { depth = Infinity, ...options } = {}) {
    const [command, ...rest] = line.split(' ');
    const { code, stdout } = await tssh([command, '--json', ...rest], options);
    found.add(name, `exit ${code}`);
    addFields(found, `${name} `, JSON.parse(stdout), depth);
    return stdout;
  }

  try {
    await observe('version', '--version');
    await observe('usage', 'apply --no-such-flag');
    await observe('hosts', 'hosts web1');
    await observe('validate', 'validate');
    await observe('invalid', 'validate --states broken');
    await observe('refused', 'apply web1 --states broken');
    await observe('ping', 'ping web1 down');
    await observe('facts', 'facts web1', { depth: 4 });
    await observe('compile', 'compile web1');
    await observe('plan', 'plan web1 --detailed-exit-code');
    const report = await observe('apply', 'apply web1 --diff --batch 1 --events events.jsonl');
    await observe('unchanged', 'apply web1 --detailed-exit-code');
    await observe('rollback', 'rollback');
    await observe('failing', 'apply web1 --state failing --events events.jsonl');
    await observe('run', 'run web1 -- echo hello');
    await observe('jobs', 'jobs --limit 1');
    await observe('jobs-show', 'jobs show');
    writeFileSync(join(root, 'shard.json'), report);
    await observe('jobs-merge', 'jobs merge shard.json');
    await observe('hold', 'hold web1 --reason incident --for 1h');
    await observe('held', 'apply web1');
    await observe('release', 'release web1');
    await observe('unlock', 'unlock web1');
    await observe('doc', 'doc file.line');
    await observe('schema', 'schema', { depth: 2 });
    await observe('init', 'init new');
    await observe('schema-write', 'schema --write');
    await observe('completion', 'completion bash --line=tssh --word=tssh');
    await observe('keygen', 'secret keygen');
    await observe('encrypt', 'secret encrypt', { input: 'hunter2' });
    const { stdout: armored } = await tssh(['secret', 'encrypt'], { input: 'hunter2' });
    await observe('decrypt', 'secret decrypt', { input: armored });
    await observe('demo', 'demo', { depth: 2 });
    // The timeout may come before or after the run starts, and the document differs, so only the code counts.
    found.add('timeout', `exit ${(await tssh(['run', 'web1', '--timeout', '1ms', '--', 'sleep 1'])).code}`);

    const events = [readFileSync(join(root, 'events.jsonl'), 'utf8')];
    for (const signal of ['SIGINT', 'SIGTERM']) {
      const { code, stdout } = await interrupt(tssh, join(root, 'running'), signal);
      found.add(signal, `exit ${code}`);
      events.push(stdout);
    }
    for (const line of events.join('').trimEnd().split('\n')) {
      const event = JSON.parse(line);
      addFields(found, `event ${event.type} `, event, Infinity);
    }
  } finally {
    server.close();
  }
  return found;
}

/** Sends `signal` once a command has printed, and lets the command end once tssh has seen the signal. */
function interrupt(tssh, marker, signal) {
  writeFileSync(marker, '');
  const command = `echo started; while [ -e ${marker} ]; do sleep 0.1; done`;
  return tssh(['run', 'web1', '--stream', '--events', '-', '--', command], {
    onStdout(text, child) {
      if (text.includes('step-output') && !child.killed) child.kill(signal);
      if (text.includes('run-stopping') && existsSync(marker)) rmSync(marker);
    },
  });
}

/** Below `depth`, values depend on the machine or on the example project, so only the field is listed. */
function addFields(found, path, value, depth) {
  if (depth === 0) return found.add(path, 'present');
  if (Array.isArray(value)) {
    found.add(path, 'list');
    for (const item of value) addFields(found, `${path}[]`, item, depth - 1);
  } else if (value !== null && typeof value === 'object') {
    if (!path.endsWith(' ')) found.add(path, 'map');
    for (const [key, field] of Object.entries(value)) addFields(found, `${path}.${key}`, field, depth - 1);
  } else found.add(path, value === null || CONSTANTS.test(path) ? JSON.stringify(value) : typeof value);
}
