import { expect, test } from 'vitest';
import { startWindows } from '../platform/windows/host.js';
import { sceneOf } from './scene.js';

test('a Windows host keeps a record, in which letter case makes no other file', async () => {
  const host = await startWindows();
  const settings = () => ({ ...host.settings(), platform: 'windows' });
  const { run, prune } = sceneOf({ host: { ...host, settings, dir: 'C:/scratch' } });
  const file = (name: string) => `'C:\\scratch\\${name}': { file.managed: { contents: x } }\n`;
  host.write('C:\\scratch\\found', 'mine');
  expect((await run(file('found') + file('made é') + file('stays'))).status).toBe('changed');
  expect(await prune(file('stays').replace('C:', 'c:'))).toMatchObject({
    changed: ['prune C:\\scratch\\made é'],
    left: { 'C:\\scratch\\found': 'tssh found it there' },
  });
  const names = 'Get-ChildItem -File -Name C:/scratch, C:/scratch/state/projects';
  expect(host.powershell(names).split(/\s+/)).toEqual(['found', 'stays', expect.stringMatching(/^shop\.\w+$/)]);
});
