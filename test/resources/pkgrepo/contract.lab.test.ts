import { beforeAll, describe, expect, test } from 'vitest';
import { stageFor } from '../pkg/contract/stage.js';
import { serveFiles } from '../pkg/web-server.js';
import { makeKey, SIGNED } from './signed.js';

describe.each(Object.entries(SIGNED))('%s', (manager, { kind, name, place, file, make }) => {
  let stage;
  let keys;
  const managed = (key: string) => `
shop:
  pkgrepo.managed:
    name: ${name}
    humanname: The shop
    ${place}
    ${key}
ware: { pkg.installed: { fromrepo: shop } }
`;

  beforeAll(async () => {
    stage = await stageFor(manager, [], kind);
    keys = { shop: makeKey(stage.host, 'shop'), other: makeKey(stage.host, 'other') };
    make(stage.host);
  });

  test('a repository is of no use with the wrong key, and is with the right one', async () => {
    stage.project.write('states/other.asc', keys.other.armored);
    const wrong = await stage.apply(managed('key_url: salt://other.asc'));
    expect(wrong.statuses.ware, wrong.notOk.join('\n')).toBe('failed');
    expect(stage.installed().ware).toBeUndefined();

    const web = await serveFiles({ '/key': keys.shop.armored });
    const states = managed(`key_url: ${web.url}/key`);
    const first = await stage.apply(states);
    expect(first.statuses, first.notOk.join('\n')).toEqual({ shop: 'changed', ware: 'changed' });
    // With dnf, fromrepo may name a repository that is switched off, and so refreshes for itself.
    expect(first.refreshes).toBe(manager === 'dnf' ? 2 : 1);
    expect(await stage.apply(states)).toMatchObject({ notOk: [], refreshes: 0 });
  });

  test('a key server is not asked for a key that the host has', async () => {
    const server = await serveFiles({});
    const { notOk } = await stage.apply(
      managed(`keyid: ${keys.shop.fingerprint}\n    keyserver: ${server.url}`),
    );
    expect([notOk, server.requests]).toEqual([[], []]);
  });

  test('it is removed, once', async () => {
    const states = `gone: { pkgrepo.absent: { name: '${name}' } }`;
    expect((await stage.apply(states)).statuses.gone).toBe('changed');
    expect(stage.host.trySh(`cat ${file}`).stdout).not.toContain('shop');
    expect((await stage.apply(states)).notOk).toEqual([]);
  });
});
