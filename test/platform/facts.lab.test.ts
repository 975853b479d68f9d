import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { FACT_NAMES } from '../../src/platform/api/facts.js';
import { startHost } from '../lab/index.js';
import { checkout, makeProject } from '../support/index.js';

const KINDS = ['debian', 'systemd', 'busybox'];
const manual = readFileSync(join(checkout, 'docs/reference/facts.md'), 'utf8');
const rows = [...manual.matchAll(/^\| `(\w+)` +\|.*\| (?:`(.*)`)? *\|$/gm)];

const hosts = {};
beforeAll(() =>
  Promise.all(KINDS.map(async (kind) => (hosts[kind] = await startHost(kind, { name: 'www' })))),
);

async function factsOf(kind, settings = {}) {
  const project = makeProject();
  project.writeInventory({ web1: hosts[kind] }, settings);
  const { json, stderr } = await project.tssh(['facts', 'web1', '--json']);
  expect(json.hosts.web1.error, stderr).toBeNull();
  return json.hosts.web1.facts;
}

test.each([
  ['debian', { os: 'Debian', os_family: 'Debian', init: 'unknown', virtual: 'unknown' }],
  ['systemd', { os: 'Debian', init: 'systemd', virtual: 'systemd-nspawn' }],
  ['busybox', { os: 'BusyBox', osrelease: '', osrelease_info: [], init: 'unknown', machine_id: '' }],
])('%s reports every documented fact, as its own tools give them', async (kind, expected) => {
  const says = (command: string) => hosts[kind].sh(command).trim();
  const facts = await factsOf(kind, { user: 'plain' });
  expect(Object.keys(facts).sort()).toEqual(rows.map(([, name]) => name).sort());
  expect(Object.keys(facts).sort()).toEqual([...FACT_NAMES].sort());
  expect(facts).toMatchObject({
    ...expected,
    id: 'web1',
    fqdn: 'www',
    domain: '',
    kernelrelease: says('uname -r'),
    cpuarch: says('uname -m'),
    osarch: says('dpkg --print-architecture 2>/dev/null || uname -m'),
    num_cpus: Number(says('grep -c ^processor /proc/cpuinfo')),
    mem_total: Number(says('free -k').match(/Mem: +(\d+)/)[1]) >> 10,
    ipv4: [hosts[kind].address, '127.0.0.1'].sort(),
    machine_id: says('cat /etc/machine-id 2>/dev/null || :'),
    username: 'plain',
    uid: Number(says('id -u plain')),
    home: '/home/plain',
  });
  if (kind === 'busybox')
    expect(facts.ip4_interfaces).toEqual({ lo: ['127.0.0.1'], eth0: [hosts[kind].address] });
});

test("the manual's examples are a real host's", async () => {
  hosts.systemd.write('/etc/hosts', `${hosts.systemd.address} www.example.org www\n`);
  const facts = await factsOf('systemd', { user: 'deploy', sudo: true });
  const examples = rows.filter(([, , example]) => example !== undefined);
  const shown = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  expect(examples.length).toBeGreaterThan(15);
  expect(examples.map(([, name]) => [name, shown(facts[name])])).toEqual(examples.map((row) => row.slice(1)));
});

test.each([
  [
    'ID=ubuntu\nID_LIKE=debian\nNAME="Ubuntu"\nVERSION_ID="22.04"',
    ['Ubuntu', 'Debian', '22.04', 'Ubuntu-22.04'],
  ],
  ['NAME="Rocky Linux"\nID="rocky"\nVERSION_ID="9.3"', ['Rocky', 'RedHat', '9.3', 'Rocky Linux-9']],
  ['NAME=Pop\nID=pop\nID_LIKE="ubuntu debian"\nVERSION_ID=22', ['Pop', 'Debian', '22', 'Pop-22']],
  ['NAME="a;b: $c"\nID=x\nVERSION_ID="-1 \u001b[2J"', ['a_b_ _c', 'a_b_ _c', '_1___2J', 'a_b_ _c-_1___2J']],
])('os-release %j', async (release, expected) => {
  hosts.busybox.write('/etc/os-release', `${release}\n`);
  const { os, os_family, osrelease, osfinger } = await factsOf('busybox');
  expect([os, os_family, osrelease, osfinger]).toEqual(expected);
});
