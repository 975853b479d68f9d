// What a run says about steps that depend on each other: `uncertain` in a dry run, and undone steps in a real one.
import { expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { sceneOn } from './scene.js';

const host = makeLocalHost();
const { dir } = host;
const { apply, project } = sceneOn(host);

const uncertainIn = ({ report }) => report.steps.filter((step) => step.uncertain).map(({ id }) => id);

test('marks every step that apply treats differently, and none on a host that is right', async () => {
  host.sh('echo right >kept; echo right >rewritten');
  const states = `
early: { cmd.run: { name: 'true', onlyif: test -e ${dir}/never } }
flag: { file.managed: { name: ${dir}/flag } }
kept: { file.managed: { name: ${dir}/kept, contents: right } }
guarded: { cmd.run: { name: 'echo wrong >${dir}/rewritten', onlyif: test -e ${dir}/flag, creates: ${dir}/done } }
rewritten: { file.managed: { name: ${dir}/rewritten, contents: right } }
follower: { cmd.run: { name: 'touch ${dir}/done', onchanges: [rewritten] } }
idle: { cmd.run: { name: 'true', onchanges: [kept] } }
`;
  const plan = await apply(states, '--dry-run');
  expect(uncertainIn(plan)).toEqual(['guarded', 'rewritten', 'follower']);
  expect(plan.steps.rewritten).toMatchObject({ status: 'ok', uncertainAfter: 'guarded' });
  const { stdout } = await project.tssh(['plan', 'web1']);
  expect(stdout.match(/.*(?:uncertain|may change).*/g)).toEqual([
    expect.stringContaining('3 steps are uncertain until "flag" has run'),
  ]);

  const { statuses, report } = await apply(states);
  expect(Object.keys(statuses).filter((id) => statuses[id] !== plan.statuses[id])).toEqual(uncertainIn(plan));
  expect(report.notices).toEqual([]);
  const again = await apply(states, '--dry-run', '--detailed-exit-code');
  expect([again.code, uncertainIn(again)]).toEqual([0, []]);
});

test('a planned command makes the steps that read the host uncertain', async () => {
  const plan = await apply(
    `
build: { cmd.run: { name: 'true' } }
always: { cmd.run: { name: 'true' } }
made: { file.managed: { name: ${dir}/made } }
once: { cmd.run: { name: 'true', creates: ${dir}/built } }
`,
    '--dry-run',
  );
  expect(uncertainIn(plan)).toEqual(['made', 'once']);
  expect(plan.steps.build).not.toHaveProperty('plansCommands');
});

test('names each step that a later one undid, and no other', async () => {
  // The command of "setup" holds the letter f, which does not name the file f.
  host.sh('mkdir real; ln -s real link');
  const { code, report } = await apply(`
victim: { file.managed: { name: ${dir}/victim, contents: one } }
temporary: { file.managed: { name: ${dir}/temporary, contents: one } }
command: { cmd.run: { name: 'echo two >${dir}/victim' } }
tidy: { file.absent: { name: ${dir}/temporary } }
real: { file.managed: { name: ${dir}/real/f, contents: one } }
linked: { file.managed: { name: ${dir}/link/f, contents: two } }
first: { file.managed: { name: ${dir}/guarded, contents: one } }
guarded: { file.managed: { name: ${dir}/guarded, contents: two, onlyif: 'true' } }
line: { file.append: { name: ${dir}/lines, text: one } }
another: { file.append: { name: ${dir}/lines, text: two } }
named: { file.managed: { name: ${dir}/named, contents: one } }
setup: { cmd.run: { name: 'echo two >${dir}/named # of', unless: 'false' } }
bystander: { file.append: { name: ${dir}/lines, text: three } }
swap: { file.replace: { name: ${dir}/lines, pattern: one, repl: four } }
`);
  expect(report.notices.map((notice) => notice.replace(/, which .*/, ''))).toEqual([
    '"command" (cmd.run, states/main.yaml:4) undid "victim" (file.managed, states/main.yaml:2)',
    '"linked" (file.managed, states/main.yaml:7) undid "real" (file.managed, states/main.yaml:6)',
    '"guarded" (file.managed, states/main.yaml:9) undid "first" (file.managed, states/main.yaml:8)',
    '"swap" (file.replace, states/main.yaml:15) undid "line" (file.append, states/main.yaml:10)',
    '"setup" (cmd.run, states/main.yaml:13) undid "named" (file.managed, states/main.yaml:12)',
  ]);
  expect(code).toBe(0);
});

test("a plugin's things conflict with a built-in function's, and a clean spares them", async () => {
  host.sh('mkdir conf; touch conf/mine conf/stray');
  project.write(
    'plugins/note.js',
    `import { defineState, right, z } from 'tssh';
export default defineState({
  name: 'note.kept', summary: 'A note.', platforms: ['posix'], schema: z.strictObject({ name: z.string() }),
  owns: ({ name }) => (name === 'bad' ? [{ key: name }] : [{ kind: 'path', key: name, wants: { type: 'file' } }]),
  check: async () => right('it is there'),
});`,
  );
  const { report } = await apply(`
${dir}/conf/mine: note.kept
${dir}/conf: { file.directory: { clean: true }, note.kept: {} }
`);
  expect(report.notices).toEqual([expect.stringMatching(/conflicts with .*: type/)]);
  host.sh('touch conf/stray');
  await apply(`${dir}/conf/mine: note.kept\n${dir}/conf: { file.directory: { clean: true } }`);
  expect(host.sh('ls conf')).toBe('mine\n');
  expect((await apply('bad: note.kept')).error.message).toMatch(/note\.kept met an error: .*"0\.kind"/);
});
