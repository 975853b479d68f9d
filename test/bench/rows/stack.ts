import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { filesOn } from '../../docs/markdown.js';
import { startStack, type Stack } from '../../docs/stack.js';
import { KINDS } from '../flags.js';
import { timedOn } from '../logins.js';
import type { Command, Runs } from '../timing.js';
import { ansibleOn } from '../tools/ansible.js';
import { tsshOn, type Logins } from '../tools/tssh.js';
import { ANSIBLE, compareTools, MITOGEN } from './peers.js';

const PLAYBOOK = new URL('../tools/stack/', import.meta.url);

/** Differs after a write to the stack's files, a restart or reload of its services, or a change of the role or database. */
const FINGERPRINT = `find /etc /srv /root/shop.password /var/lib/dpkg/status ! -type d -printf '%p %i %C@\\n' | sort
  nft --handle --stateless list ruleset
  systemctl show --property=InvocationID nftables nginx shop postgresql@15-main
  pgrep nginx
  runuser -u postgres -- psql -tAc "select r.xmin, d.xmin, pg_conf_load_time()
    from pg_authid r, pg_database d where rolname = 'shop' and datname = 'shop'"`;

/** Each host lacks some of these things, so the script's status says nothing. */
const fingerprint = ({ hosts }: Stack) =>
  Object.entries(hosts).flatMap(([name, host]) =>
    host
      .trySh(FINGERPRINT)
      .stdout.split('\n')
      .map((line) => `${name}: ${line}`),
  );

async function requireWorking({ answers, getSite, knockOnAll }: Stack, tool: string) {
  // nginx reloads in the background, and then takes the servers in turn.
  const seen = new Set<string>();
  for (let tries = 0; !answers.every((answer) => seen.has(answer)); tries++) {
    if (tries === 50) throw new Error(`After ${tool}, the site said only: ${[...seen].join(', ')}`);
    seen.add(await getSite().catch(String));
    await sleep(100);
  }
  if ((await knockOnAll()).includes('connect')) throw new Error(`${tool} left a port open.`);
}

/** A tool with four hosts of its own. Each first run gets new ones, and leaves them for the runs that find them right. */
function contender(name: string, commandFor: (logins: Logins) => Command) {
  let stack: Stack | undefined;
  const hosts = () => Object.values(stack?.hosts ?? {});
  async function apply() {
    const logins = Object.entries(stack.hosts).map(([name, host]) => [name, host.settings('deploy')]);
    const sample = await timedOn(hosts(), commandFor(Object.fromEntries(logins)));
    await requireWorking(stack, name);
    return sample;
  }
  async function fromBlank() {
    await Promise.all(hosts().map((host) => host.stop()));
    stack = await startStack(KINDS.systemd);
    // Ansible takes this folder's time for that of the last update, although the folder is empty.
    for (const host of hosts()) host.sh('touch --date=2000-01-01 /var/lib/apt/lists');
    return apply();
  }
  async function whenRight() {
    const before = new Set(fingerprint(stack));
    const sample = await apply();
    const after = new Set(fingerprint(stack));
    const changed = [...before, ...after].filter((line) => before.has(line) !== after.has(line));
    if (changed.length > 0) throw new Error(`${name} changed a stack that was right:\n${changed.join('\n')}`);
    return sample;
  }
  return {
    blank: (runs: number) => ({ name, runs, run: fromBlank }),
    right: (runs: number) => ({ name, runs, run: whenRight }),
  };
}

/** The stack of docs/guides/stack.md, beside the same stack as a playbook. */
export async function stack(runs: Runs) {
  const guide = filesOn('guides/stack.md');
  const playbook = {
    ...Object.fromEntries(readdirSync(PLAYBOOK).map((file) => [file, readFileSync(new URL(file, PLAYBOOK))])),
    'shop.pl': guide['states/shop.pl'],
  };
  const tssh = contender('tssh', (logins) => {
    const withSudo = Object.entries(logins).map(([name, login]) => [name, { ...login, sudo: true }]);
    return tsshOn(Object.fromEntries(withSudo), guide)('apply', '*');
  });
  const mitogen = contender(MITOGEN, (logins) => ansibleOn(logins, playbook, { mitogen: true }));
  const ansible = contender(ANSIBLE, (logins) => ansibleOn(logins, playbook, { mitogen: false }));
  await compareTools('The stack, from blank hosts', [
    tssh.blank(runs.large),
    mitogen.blank(runs.mitogen),
    ansible.blank(runs.ansible),
  ]);
  await compareTools('The stack, already right', [
    tssh.right(runs.tssh),
    mitogen.right(runs.mitogen),
    ansible.right(runs.ansible),
  ]);
}
