import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filePatchesIn, patched } from '../../../src/resources/files/edit/patch.js';
import { sceneOn } from '../../engine/scene.js';
import { makeLocalHost } from '../../support/index.js';
import { failure, settle } from '../settle.js';

test('a patch turns the old text into the new, and is then found applied, also below further lines', () => {
  const rows = fc.array(fc.constantFrom('old', 'new', 'both', 'both', 'both'), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(rows, fc.constantFrom('', 'x\ny\n'), (kinds, above) => {
    const [before, after] = ['new', 'old'].map((other) =>
      ['first\n', ...kinds.map((kind, at) => (kind === other ? '' : `line ${at}\n`))].join(''),
    );
    fc.pre(before !== after);
    const [patch] = filePatchesIn(Buffer.from(createPatch('file', before, after)));
    expect(patched(above + before, patch)).toBe(above + after);
    expect(patched(above + after, patch)).toMatchObject({ kind: 'right' });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['a\nb\n', 'top\na\nb\n'],
  ['top\na\nb\n', 'a\nb\n'],
  ['a\nb', 'a\nb\n'],
  ['a\na\na\na\n', 'a\na\na\na\na\n'],
  ['a\na\na\na\na\n', 'a\na\na\na\n'],
])('%j is patched to %j once', (before, after) => {
  const [patch] = filePatchesIn(Buffer.from(createPatch('file', before, after)));
  expect([patched(before, patch), patched(after, patch)]).toMatchObject([after, { kind: 'right' }]);
});

const TREES = `mkdir -p a/lib b/lib b/new/deep
seq 20 >a/lib/list; seq 20 | sed 's/^3$/three/; s/^18$/eighteen/' >b/lib/list
echo old >'a/my file'; printf new >'b/my file'; echo gone >a/gone; echo 1 >b/new/deep/one; echo 2 >b/new/two`;

test.each(['TZ=Asia/Tokyo diff -ruN', 'git diff --no-index --no-prefix'])(
  'what `%s` prints makes one tree equal to the other',
  async (command) => {
    const host = makeLocalHost();
    const { apply, project } = sceneOn(host);
    const patch = host.sh(`${TREES}; ${command} a b || :`);
    project.write('states/fix.patch', `\uFEFF${patch.replaceAll('\n', '\r\n')}`);
    const { steps } = await settle(
      apply,
      `fix: { file.patch: { name: ${host.dir}/a, source: fix.patch, options: -p1 } }`,
    );
    expect(host.sh('diff -r a b; echo $?')).toBe('0\n');
    expect(steps.fix.comment).toBe('patched gone, lib/list, my file, new/deep/one, new/two');
  },
);

test('a patch that does not fit changes no file, and a file keeps its line ends', async () => {
  const host = makeLocalHost();
  const { apply, project } = sceneOn(host);
  project.write('states/tree.patch', host.sh(`${TREES}; diff -ruN a b || :`));
  project.write('states/one.patch', createPatch('../up', 'a\nb\n', 'a\nc\n'));
  project.write('states/cut.patch', createPatch('up', 'a\nb\n', 'a\nc\n').replace('+c\n', ''));
  project.write('states/context.patch', host.sh('diff -c a/lib/list b/lib/list || :'));
  project.write('states/mode.patch', 'diff --git a/x b/x\nold mode 100644\nnew mode 100755\n');
  host.sh(
    "cp -r a edited; echo mine >edited/gone; sed -i s/^17$/x/ a/lib/list; cp -r a kept; printf 'a\\r\\nb\\r\\n' >dos",
  );
  const step = (id, name, source, strip = 1) =>
    `${id}: { file.patch: { name: ${host.dir}/${name}, source: ${source}.patch, strip: ${strip} } }`;
  const { steps } = await apply(
    [
      step('unfit', 'a', 'tree'),
      step('edited', 'edited', 'tree'),
      step('outside', 'a', 'one', 0),
      step('several', 'dos', 'tree'),
      ...['cut', 'context', 'mode'].map((source) => step(source, 'dos', source)),
      step('dos', 'dos', 'one'),
    ].join('\n'),
  );
  expect(steps).toMatchObject({
    unfit: failure(/lib\/list: the patch does not fit/),
    edited: failure('differs from the file that the patch removes'),
    outside: failure('outside the directory'),
    several: failure('changes 5 files'),
    cut: failure('damaged'),
    context: failure('not a unified diff'),
    mode: failure('sets its mode'),
  });
  expect(host.sh('diff -r a kept; cat edited/gone dos')).toBe('mine\na\r\nc\r\n');
});
