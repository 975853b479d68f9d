import { sceneOn } from '../../../engine/scene.js';
import { startHost, type LabPackage } from '../../../lab/index.js';
import { MANAGERS, type ManagerName } from './managers.js';

const PROGRAMS = [
  'apt',
  'apt-get',
  'apt-cache',
  'apt-mark',
  'dpkg-query',
  'dnf',
  'yum',
  'zypper',
  'rpm',
  'pacman',
  'pacman-conf',
];

// Stands in for a package manager: it logs each call that tssh makes, and then runs the real program.
const RECORDER = `#!/bin/sh
if [ -n "$SSH_CONNECTION" ]; then echo "\${0##*/} $*" | head -n 1 >>/run/started; fi
case "$*" in *install*phantom* | '-S '*phantom*) exit 0 ;; esac
exec "/usr/bin/\${0##*/}" "$@"
`;

/** The versions of one package, oldest first. One with a `!` before it is installed at the start. */
export const versions = (name: string, list: string, more: Partial<LabPackage> = {}) =>
  list
    .split(' ')
    .map((version) => ({ name, version: version.replace('!', ''), had: version.startsWith('!'), ...more }));

/** A host with one manager, and these packages in its repository. It has no package lists yet. */
export async function stageFor(
  managerName: ManagerName,
  packages: ReturnType<typeof versions> = [],
  kind = MANAGERS[managerName].kind,
) {
  const manager = MANAGERS[managerName];
  const host = await startHost(kind);
  if (packages.length > 0) manager.publish(host, packages);
  const had = packages.filter((each) => each.had).map((each) => manager.fileOf(each));
  if (had.length > 0) host.sh(`${manager.put} ${had.join(' ')}`);
  host.write('/usr/local/bin/record-start', RECORDER);
  host.sh(
    `cd /usr/local/bin; chmod 755 record-start; for name in ${PROGRAMS.join(' ')}; do ln -s record-start $name; done`,
  );
  const { project, apply } = sceneOn(host);

  return {
    host,
    project,
    manager,
    /** Also gives the package tools that the run started, a line each. */
    async apply(states: string, ...flags: string[]) {
      host.sh(': >/run/started; chmod 666 /run/started');
      const run = await apply(states, ...flags);
      if (run.error) throw new Error(run.error.message);
      const started = host.sh('cat /run/started').split('\n').filter(Boolean);
      const notOk = run.report.steps
        .filter(({ status }) => status !== 'ok')
        .map(({ id, comment }) => `${id}: ${comment}`);
      return {
        ...run,
        started,
        notOk,
        refreshes: started.filter((line) => manager.refreshes.test(line)).length,
      };
    },
    installed: () =>
      Object.fromEntries(
        host
          .sh(manager.list)
          .trim()
          .split('\n')
          .map((row) => row.split(' ')),
      ),
    isHeld: (name: string) =>
      new RegExp(`(^|\\s)${name}(-\\d|$)`, 'm').test(host.trySh(manager.holds).stdout),
  };
}

export type Stage = Awaited<ReturnType<typeof stageFor>>;

/** One part of the contract: the packages that it needs, and its tests. */
export interface Part {
  packages: ReturnType<typeof versions>;
  tests(stage: () => Stage, manager: ManagerName): void;
}
