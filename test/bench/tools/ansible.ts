import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { makeFolder, type Files } from '../../support/folder.js';
import { BASE, siteText, VARS, type Workload } from '../w50.js';
import { LIKE_TSSH } from './openssh.js';
import type { Logins } from './tssh.js';

const MITOGEN = `strategy = mitogen_linear
strategy_plugins = /usr/lib/python3/dist-packages/ansible_mitogen/plugins/strategy`;

const root = `${BASE}/{{ inventory_hostname }}`;

export const jinjaSite = (host: string, number: string) =>
  siteText(
    host,
    number,
    '{{ port }}',
    '{% for upstream in upstreams %}{{ "upstream %s;\\n" % upstream }}{% endfor %}',
  );

/** As fast as it is commonly made: no facts, loops, one task for all packages, a fork a host, pipelining. */
function tasksOf(work: Workload) {
  return [
    { file: { path: `${root}{{ item }}`, state: 'directory', mode: '0755' }, loop: work.directories },
    { template: { src: 'site.conf.j2', dest: `${root}{{ item.path }}`, mode: '0644' }, loop: work.templates },
    {
      copy: { src: '{{ item.source }}', dest: `${root}{{ item.path }}`, mode: '0644' },
      loop: work.statics.map(({ source, path }) => ({ source, path })),
    },
    {
      lineinfile: { path: root + work.linesFile, line: '{{ item }}', create: true, mode: '0644' },
      loop: work.lines,
    },
    {
      file: { path: `${root}{{ item.path }}`, src: `${root}{{ item.target }}`, state: 'link' },
      loop: work.links,
    },
    { user: { name: '{{ item }}', shell: '/bin/sh' }, loop: work.users },
    { apt: { name: work.packages } },
    { shell: { cmd: `echo ran >>${root}${work.creates}`, creates: root + work.creates } },
    { shell: `test -e ${root}${work.unless} || echo ran >>${root}${work.unless}` },
  ];
}

/** W50 as a playbook, with its sources. */
export const playbookFiles = (work: Workload): Files => ({
  'playbook.yaml': stringify([{ hosts: 'all', gather_facts: false, vars: VARS, tasks: tasksOf(work) }], {
    version: '1.1',
    lineWidth: 0,
  }),
  'site.conf.j2': jinjaSite('{{ inventory_hostname }}', '{{ item.number }}'),
  ...Object.fromEntries(work.statics.map(({ source, text }) => [source, text])),
});

/** The command that runs playbook.yaml. It has control sockets of its own, and so logs in anew. */
export function ansibleOn(logins: Logins, files: Files, { mitogen }: { mitogen: boolean }) {
  const hosts = Object.entries(logins).map(([name, login]) => [
    name,
    {
      ansible_host: login.host,
      ansible_port: login.port,
      ansible_user: login.user,
      ansible_ssh_private_key_file: login.identity_file,
    },
  ]);
  // One file for all, because Mitogen gives a delegated task the ssh arguments of the host that delegates it.
  const knownHosts = makeFolder({
    all: Object.values(logins)
      .map((login) => readFileSync(login.known_hosts))
      .join(''),
  });
  const cwd = makeFolder({
    'ansible.cfg': `[defaults]
forks = ${hosts.length}
interpreter_python = /usr/bin/python3
internal_poll_interval = 0.001
${mitogen ? MITOGEN : ''}
[ssh_connection]
pipelining = true
ssh_args = -o ControlMaster=auto -o ControlPersist=60s ${LIKE_TSSH} -o UserKnownHostsFile=${knownHosts}/all
`,
    'hosts.yaml': stringify({ all: { hosts: Object.fromEntries(hosts) } }),
    ...files,
  });
  const env = { ANSIBLE_SSH_CONTROL_PATH: `/run/lab/${performance.now()}-%%C` };
  return { argv: ['/usr/bin/ansible-playbook', '--inventory=hosts.yaml', 'playbook.yaml'], cwd, env };
}
