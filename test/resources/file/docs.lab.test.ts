import { expect, test } from 'vitest';
import { filesOn } from '../../docs/markdown.js';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';

test('the example of docs/reference/files.md converges, and its clean spares the backup', async () => {
  const host = await startHost('busybox');
  const { apply } = sceneOn(host);
  const example = filesOn('reference/files.md')['states/app.yaml'];
  expect((await apply(example)).report.status).toBe('changed');
  expect((await apply(example)).report.status).toBe('ok');
  expect(host.sh('cat /etc/app/conf.d/*')).toBe('workers=4\n#debug=1\nworkers=2\n#debug=1\n');
});
