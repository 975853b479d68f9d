import { expect } from 'vitest';
import { readRun, sceneOn } from '../engine/scene.js';

/** A scene on `host`, reached directly or through `via`, with commands that a test can pause and count. */
export function stageOn(host, settings = {}, via = host) {
  const { project, apply } = sceneOn(via, settings);
  const json = async (...args: string[]) => readRun(await project.tssh([...args, '--json']));
  return {
    project,
    apply: (states: object, ...flags: string[]) => apply(JSON.stringify(states, null, 1), ...flags),
    json,
    /** Starts an apply. `result` is for one that is not killed. */
    start(states: object, ...flags: string[]) {
      project.write('states/main.yaml', JSON.stringify(states, null, 1));
      const run = project.spawn(['apply', 'web1', '--json', ...flags]);
      return Object.assign(run, { result: async () => readRun(await run.done) });
    },
    appears: (path: string) => expect.poll(() => host.trySh(`test -e ${path}`).code).toBe(0),
    count: (name: string) => Number(host.sh(`cat /srv/${name}.count 2>/dev/null | wc -l`)),
    go: (name: string) => host.sh(`touch /srv/${name}.go`),
  };
}

export const counted = (name: string) => `echo x >>/srv/${name}.count`;

/** A command that counts its start, and then waits for `go`. */
export const paused = (name: string) => `${counted(name)}; until [ -e /srv/${name}.go ]; do sleep 0.1; done`;

export const run = (name: string, more = {}) => ({ 'cmd.run': { name, ...more } });
export const file = (contents: string, more = {}) => ({ 'file.managed': { contents, ...more } });

/** Shell text that lists the pids of the shells which SSH logins run. */
export const SHELLS = `for sign in /var/lib/tssh/sessions/*~shell~*; do echo "$sign" | cut -d '~' -f 3; done`;

/** What a run may not leave behind: marks of a session, and shells that were started from one. */
export const remains = (host) =>
  host.sh(
    `ls /var/lib/tssh/sessions; cat /proc/[0-9]*/stat 2>/dev/null | grep -E '\\((sh|sleep|head)\\) [^Z]' | grep -v -e "^$$ " -e ") . $$ " -e '^[12] ' || :`,
  );

/** The names, types, modes, owners, link targets and hashes of all in a folder. */
export const treeOf = (host, folder: string) =>
  host.sh(
    `cd ${folder}; { find . -exec stat -c '%N %F %a %u %g' {} +; find . -type f -exec sha256sum {} +; } | sort`,
  );
