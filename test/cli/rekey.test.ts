import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

test('generate makes a value, and rekey encrypts every value for the recipients of today', async () => {
  const [ours, theirs] = [makeProject({}), makeProject({})];
  const [, theirKey] = await Promise.all([ours, theirs].map((each) => each.tssh(['secret', 'keygen'])));
  const entry = (await ours.tssh(['secret', 'generate', '--name', 'pw'])).stdout;
  const armorIn = (text: string) => /-----BEGIN[^]*?END.*-----/.exec(text)[0].replace(/\\n|\r?\n */g, '\n');
  const decrypted = async (project, text: string) =>
    (await project.tssh(['secret', 'decrypt'], { input: armorIn(text) })).stdout;
  const value = await decrypted(ours, entry);
  expect(value).toMatch(/^[A-Za-z\d]{32}$/);

  const block = `\ufeff# café\nvars:\n${entry.replace(/^(?=.)/gm, '  ')}  other: 1\n`.replaceAll(
    '\n',
    '\r\n',
  );
  const quoted = `a: { file.managed: { contents: !age ${JSON.stringify(armorIn(entry))} } }\n`;
  const files = { 'inventory/vars.yaml': block, 'states/a.yaml': quoted };
  for (const [path, text] of Object.entries(files)) ours.write(path, text);
  ours.write('age-recipients.txt', theirKey.stdout);

  ours.write('states/z.yaml', `\n${entry.replace(/\n {2}[A-Za-z\d]{4}/, '\n  AAAA')}`);
  expect(await ours.tssh(['secret', 'rekey'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/states\/z.yaml:2: .*No file was changed/),
  });
  expect(ours.read('states/a.yaml')).toBe(quoted);

  ours.write('states/z.yaml', '');
  expect((await ours.tssh(['secret', 'rekey', '--json'])).json.files).toEqual({
    'inventory/vars.yaml': 1,
    'states/a.yaml': 1,
  });
  const shape = (text: string) => text.replace(/(?<=FILE-----(?:\\n|\s+))[^]*?(?=(?:\\n|\s+)-----END)/, '');
  for (const [path, before] of Object.entries(files)) {
    const after = ours.read(path);
    expect([shape(after), await decrypted(theirs, after), await decrypted(ours, after)]).toEqual([
      shape(before),
      value,
      '',
    ]);
  }
});
