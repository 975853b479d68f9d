import { expect } from 'vitest';
import { readRun } from '../../engine/scene.js';
import { makeProject } from '../../support/index.js';

export const KINDS = ['debian', 'busybox'];

/** A project for one lab host. States are given as `{ id: [function, arguments] }`. */
export function stageOn(host, settings = {}, env = {}) {
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
  project.writeInventory({ web1: host }, settings);

  async function apply(states, ...flags: string[]) {
    const lines = Object.entries(states).map(
      ([id, [name, args = {}]]) =>
        `${JSON.stringify(id)}: { ${name}: ${JSON.stringify(args, null, 1).replaceAll('\n', '')} }\n`,
    );
    project.write('states/main.yaml', lines.join(''));
    return readRun(await project.tssh(['apply', 'web1', '--json', ...flags], { env }));
  }

  /** Applies twice: every step must change something, and then none. Gives the first run. */
  async function converge(states, ...flags: string[]) {
    const run = await apply(states, ...flags);
    expect(otherThan('changed', run)).toEqual({});
    expect(otherThan('ok', await apply(states))).toEqual({});
    return run;
  }

  /** Each step is `[function, arguments, part of the comment]`, and must fail. */
  async function refuse(states) {
    const run = await apply(states);
    expect(otherThan('failed', run)).toEqual({});
    for (const [id, [, , comment]] of Object.entries(states))
      expect(run.steps[id].comment, id).toMatch(comment);
    expect(host.sh(`find /srv /tmp /var/lib -name '.tssh-*'`)).toBe('');
    return run;
  }

  return {
    project,
    apply,
    converge,
    refuse,
    text: (path: string) => host.read(path).toString(),
    stat: (path: string, format = '%a %u:%g') => host.sh(`stat -c '${format}' ${path}`).trim(),
    tree: (path: string) =>
      host
        .sh(`cd ${path} && find . -mindepth 1`)
        .replaceAll(/^\.\//gm, '')
        .split('\n')
        .filter(Boolean)
        .sort(),
  };
}

export function otherThan(status: string, { report, error }) {
  expect(error ?? report.error).toBeNull();
  return Object.fromEntries(
    report.steps
      .filter((step) => step.status !== status)
      .map((step) => [step.id, `${step.status}: ${step.comment}`]),
  );
}
