// Marked secrets go through every command, and are then looked for wherever tssh could have left them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

/** Each has a part that no quoting changes, so that one search finds it in any form. */
const secret = (name: string) => `Zq7${name}Planted '"$\\ü`;
const MARKS = new RegExp(
  ['Zq7', 'Planted', ...['Zq7', 'q7env', '7env'].map((part) => btoa(`${part}Planted`).slice(0, 8))].join('|'),
);

const STATES = {
  'states/top.yaml': "'*': [app, salted]",
  'states/app.conf.hbs':
    'a={{vars.env}}\nb={{json vars.file}}\n1\n2\n3\n4\n5\nrevision={{default vars.revision 1}}\n',
  'states/app.yaml': `
/srv/app.conf:
  file.managed: { source: app.conf.hbs, check_cmd: cat }
print:
  cmd.run:
    name: |
      printf '%s\\n' {{quote vars.command}} "$TOKEN"; printf %s "$TOKEN" | base64; cat; cat /srv/app.conf >&2
      printf %s "\${TOKEN%%nted*}"; sleep 1; printf 'nted%s\\n' "\${TOKEN#*nted}"
    env: { TOKEN: '{{vars.env}}' }
    stdin: '{{vars.age}}'
    unless: test {{quote vars.age}} = no
'fail {{vars.file}}':
  cmd.run:
    name: cat /srv/app.conf; exit 1
    onchanges: [/srv/app.conf]`,
  'states/salted.sls': `
/srv/salted:
  file.managed:
    - contents: {{ pillar.command | json }}
edit:
  file.replace: [name: /srv/app.conf, pattern: '^3$', repl: three]`,
};

function commandLines() {
  return readdirSync('/proc').flatMap((name) => {
    try {
      return /^\d+$/.test(name) ? [readFileSync(`/proc/${name}/cmdline`, 'utf8')] : [];
    } catch {
      return [];
    }
  });
}

test('no command shows, records or leaves behind a secret', async () => {
  const host = await startHost('debian');
  host.sh("chpasswd; echo 'plain ALL=(ALL) ALL' >/etc/sudoers.d/plain", {
    input: `plain:${secret('login')}\n`,
  });
  const { identity_file, ...settings } = host.settings('plain');
  const project = makeProject({
    ...STATES,
    'inventory/hosts.yaml': stringify({ hosts: { web: { ...settings, sudo: true, transport: 'openssh' } } }),
    file: `${secret('file')}\n`,
    command: secret('command'),
  });
  await project.tssh(['secret', 'keygen']);
  const encrypted = await project.tssh(['secret', 'encrypt', '--name', 'age'], { input: secret('age') });
  project.write(
    'inventory/secrets.yaml',
    `defaults:\n  password: !env LOGIN\n  sudo_password: !env LOGIN\n  vars:
    env: !env TOKEN\n    file: !file file\n    command: !command cat command\n${encrypted.stdout.replace(/^/gm, '    ')}`,
  );
  const env = { TOKEN: secret('env'), LOGIN: secret('login') };
  const seen: Record<string, string> = {};
  const argumentLists = new Set<string>();
  const watcher = setInterval(() => commandLines().forEach((line) => argumentLists.add(line)), 200);
  const codes = [];
  for (const line of [
    'validate',
    'hosts',
    'facts web',
    'compile web',
    'compile web --json',
    'plan web',
    'apply web --diff --events events.jsonl',
    'apply web --diff --json --var revision=2',
    'run web --stream -- cat /srv/app.conf',
    'jobs show --json',
    'rollback',
  ]) {
    const { stdout, stderr, code } = await project.tssh(line.split(' '), { env });
    seen[line] = stdout + stderr;
    codes.push(code);
  }
  clearInterval(watcher);

  const history = readdirSync(project.path('.tssh'), { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  seen.history = history.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('');
  seen.events = project.read('events.jsonl');
  seen.arguments = [...argumentLists].join('\n');
  expect(Object.entries(seen).filter(([, text]) => MARKS.test(text))).toEqual([]);

  // The secrets did pass through all those places.
  expect(codes.slice(0, -1)).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 0, 0]);
  const unmasked = Object.keys(seen).filter((place) => !seen[place].includes('********'));
  expect(unmasked.filter((place) => place !== 'rollback')).toEqual(['validate', 'facts web', 'arguments']);
  expect(seen.arguments).toContain('sleep\u00001');
  const { steps } = JSON.parse(seen['apply web --diff --json --var revision=2']).hosts.web;
  expect(steps[0].changes.diff).toContain('\n-revision=1\n+revision=2\n');
  expect(steps[4].changes.diff).toContain('\n+three\n');
  expect(host.read('/srv/salted').toString()).toBe(`${secret('command')}\n`);
  // Only the private copies for a rollback may hold one.
  const holders = host.trySh('grep -rl Planted /var/lib/tssh /var/log /tmp /run /home').stdout.split('\n');
  expect(holders.filter((path) => path !== '' && !path.startsWith('/var/lib/tssh/undo/'))).toEqual([]);
  expect((await project.tssh(['compile', 'web', '--show-secrets'], { env })).stdout).toContain(
    'Zq7agePlanted',
  );
});
