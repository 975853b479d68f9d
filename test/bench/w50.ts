// The work that every tool is given, and how to tell without any of them that it has been done.
import { createHash } from 'node:crypto';
import type { LabHost } from '../lab/index.js';

const numbered = <Item>(count: number, make: (number: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index + 1));

export const BASE = '/srv/w50';
export const VARS = { port: 8080, upstreams: ['alpha', 'beta', 'gamma'] };

/** Paths are from a host's own folder, which the first directory is. Further templates make larger trees. */
export const workload = (steps = 50) => ({
  directories: ['', '/conf', '/static', '/links', '/run'],
  templates: numbered(steps - 25, (number) => ({ path: `/conf/site${number}.conf`, number })),
  statics: numbered(5, (number) => ({
    path: `/static/page${number}.txt`,
    source: `page${number}.txt`,
    text: numbered(320, (line) => `${sha256(`${number}.${line}`).slice(1)}\n`).join(''),
  })),
  linesFile: '/run/settings',
  lines: numbered(5, (number) => `setting${number}=on`),
  links: numbered(3, (number) => ({ path: `/links/site${number}`, target: `/conf/site${number}.conf` })),
  users: ['w50a', 'w50b'],
  packages: ['bash', 'coreutils', 'openssh-server'],
  creates: '/run/created',
  unless: '/run/unless',
});

export type Workload = ReturnType<typeof workload>;

/** Each line of the template. The tools' languages differ only in the three arguments. */
export const siteText = (host: string, number: string | number, port: string | number, upstreams: string) =>
  `# site ${number} of ${host}\nlisten ${port};\nserver_name site${number}.${host}.example.test;\n${upstreams}`;

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

function filesOf(work: Workload, name: string) {
  const upstreams = VARS.upstreams.map((upstream) => `upstream ${upstream};\n`).join('');
  return [
    ...work.templates.map(({ path, number }) => ({
      path,
      text: siteText(name, number, VARS.port, upstreams),
    })),
    ...work.statics,
    { path: work.linesFile, text: work.lines.map((line) => `${line}\n`).join('') },
    ...[work.creates, work.unless].map((path) => ({ path, text: 'ran\n' })),
  ].map(({ path, text }) => ({ path: `${BASE}/${name}${path}`, text }));
}

export function makeEmpty(host: LabHost, work: Workload) {
  host.sh(`rm -rf ${BASE} /var/lib/tssh*; mkdir -m 755 ${BASE}
    for user in ${work.users.join(' ')}; do ! id "$user" || userdel --remove "$user"; done`);
}

/** Does the work by hand, for each of the inventory names that lead to this host. */
export function makeRight(host: LabHost, work: Workload, names: string[]) {
  makeEmpty(host, work);
  const script = names.flatMap((name) => [
    `mkdir ${work.directories.map((path) => `${BASE}/${name}${path}`).join(' ')}`,
    ...filesOf(work, name).map(({ path, text }) => `printf %s '${text}' >${path}`),
    ...work.links.map(({ path, target }) => `ln -s ${BASE}/${name}${target} ${BASE}/${name}${path}`),
  ]);
  const users = work.users.map((user) => `useradd --create-home --shell /bin/sh ${user}`);
  host.sh('umask 022; cat >/tmp/seed && sh -e /tmp/seed && rm /tmp/seed', {
    input: [...script, ...users].join('\n'),
  });
}

/** Differs after any write below the hosts' folders, or to the accounts. */
export const fingerprint = (host: LabHost) =>
  host.sh(`find ${BASE} /etc/passwd /etc/shadow -printf '%p %i %C@\\n' | sort | sha256sum`);

export function requireRight(host: LabHost, work: Workload, names: string[], tool: string) {
  const wanted = names.flatMap((name) => [
    ...work.directories.map((path) => `d 755 root ${BASE}/${name}${path} `),
    ...filesOf(work, name).flatMap(({ path, text }) => [`f 644 root ${path} `, `${sha256(text)}  ${path}`]),
    ...work.links.map(({ path, target }) => `l 777 root ${BASE}/${name}${path} ${BASE}/${name}${target}`),
  ]);
  wanted.push(...work.users.map((user) => `${user}:/home/${user}:/bin/sh`));
  const found = host
    .sh(
      `find ${BASE} -mindepth 1 -printf '%y %m %u %p %l\\n'; find ${BASE} -type f -exec sha256sum {} +
      getent passwd ${work.users.join(' ')} | cut -d: -f1,6,7`,
    )
    .split('\n')
    .slice(0, -1);
  const only = (these: string[], others: Set<string>) =>
    these.filter((line) => !others.has(line)).slice(0, 5);
  const [missing, stray] = [only(wanted, new Set(found)), only(found, new Set(wanted))];
  if (missing.length + stray.length > 0) {
    throw new Error(
      `${tool} left ${host.name} wrong.\nWanted:\n${missing.join('\n')}\nFound:\n${stray.join('\n')}`,
    );
  }
}
