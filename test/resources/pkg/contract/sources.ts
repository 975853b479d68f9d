import { expect, test } from 'vitest';
import { serveFiles } from '../web-server.js';
import { versions, type Part } from './stage.js';

const [older, newer] = versions('parcel', '1-1 2-1', { depends: 'string' });
const [fetched] = versions('fetched', '1-1');
const [local] = versions('local', '1:1-1');

export const sources: Part = {
  packages: [older, newer, fetched, local, ...versions('string', '1-1')],
  tests(stage) {
    test('files of the tree, of a web server and of the host are installed, in the version that they hold', async () => {
      const { host, manager, project, apply } = stage();
      const bytesOf = (each) => host.read(manager.fileOf(each));
      const web = await serveFiles({ '/fetched': bytesOf(fetched) });
      project.write('states/parcel.bin', bytesOf(newer));
      const states = `
files:
  pkg.installed:
    - refresh: false
    - sources:
        - parcel: salt://parcel.bin
        - fetched: ${web.url}/fetched
        - local: ${manager.fileOf(local)}
`;
      const first = await apply(states);
      expect(Object.keys(first.steps.files.changes), first.notOk[0]).toEqual([
        'fetched',
        'local',
        'parcel',
        'string',
      ]);
      expect((await apply(states)).notOk).toEqual([]);
      expect(web.requests).toEqual(['/fetched']);

      project.write('states/parcel.bin', bytesOf(older));
      const { steps } = await apply(`${states}
misnamed: { pkg.installed: { sources: [packet: parcel.bin] } }
junk: { pkg.installed: { sources: [junk: main.yaml] } }
`);
      expect(steps.files.changes).toEqual({ parcel: { old: '2-1', new: '1-1' } });
      expect(steps.misnamed.comment).toContain('holds the package "parcel"');
      expect(steps.junk).toMatchObject({
        status: 'failed',
        comment: expect.stringContaining('is not a package'),
      });
    });
  },
};
