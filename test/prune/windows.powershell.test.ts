import { expect, test } from 'vitest';
import { startWindows } from '../platform/windows/host.js';
import { sceneOf } from './scene.js';

test('a Windows host keeps a record, in which another spelling makes no other file', async () => {
  const host = await startWindows();
  const settings = () => ({ ...host.settings(), platform: 'windows' });
  const { run, prune } = sceneOf({ host: { ...host, settings, dir: 'C:/scratch' } });
  const file = (name: string) => `'C:\\scratch\\${name}': { file.managed: { contents: x } }\n`;
  host.write('C:\\scratch\\found', 'mine');
  expect((await run(file('found') + file('made é') + file('stays'))).status).toBe('changed');
  expect(await prune(file('stays').replaceAll('\\', '/'))).toMatchObject({
    changed: ['prune C:\\scratch\\made é'],
    left: { 'C:\\scratch\\found': 'tssh found it there' },
  });
  expect(host.list('C:\\scratch')).toEqual(['found', 'state', 'stays']);
  expect(host.list('C:\\scratch\\state\\projects')).toEqual([expect.stringMatching(/^shop\.\w+$/)]);
});
