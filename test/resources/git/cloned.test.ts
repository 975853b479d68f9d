import { expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { makeLocalHost } from '../../support/index.js';
import { failure, settle } from '../settle.js';

const COMMIT = 'git -c user.name=a -c user.email=a@b commit -q --allow-empty -m';

test('a clone is made once, changes branch without losing work, and then needs no remote', async () => {
  const host = makeLocalHost();
  const { apply } = sceneOn(host);
  const step = (target: string, more = '') =>
    `${target}: { git.cloned: { name: ${host.dir}/origin, target: ${host.dir}/${target}, ${more} } }\n`;
  const tips = (...targets: string[]) =>
    targets.map((at) => host.sh(`git -C ${at} log -1 --format=%s`).trim());
  host.sh(`git init -q -b main origin; cd origin; echo a >file; git add file; ${COMMIT} first
    git checkout -qb next; ${COMMIT} ahead; git checkout -q main`);

  await settle(apply, step('plain') + step('named', 'branch: next'));
  expect(tips('plain', 'named')).toEqual(['first', 'ahead']);

  host.sh(`(cd origin; ${COMMIT} second); mkdir full; touch full/mine
    for copy in fetched local edited detached moved; do cp -r plain $copy; done
    (cd local; git checkout -qb next; ${COMMIT} own; git checkout -q main)
    echo b >edited/file; (cd detached; git checkout -q --detach; ${COMMIT} loose)
    git -C moved remote set-url origin /elsewhere`);
  const switching = ['fetched', 'local', 'edited', 'moved']
    .map((target) => step(target, 'branch: next'))
    .join('');
  const { steps } = await apply(step('plain') + switching + step('detached', 'branch: main') + step('full'));
  expect(steps).toMatchObject({
    plain: { status: 'ok' },
    edited: failure('has local edits'),
    moved: failure('is /elsewhere'),
    detached: failure('on no branch'),
    full: failure('holds files but no repository'),
  });
  expect(tips('plain', 'fetched', 'local', 'detached')).toEqual(['first', 'ahead', 'own', 'loose']);

  host.sh('rm -rf origin');
  const offline = await apply(step('plain') + step('local', 'branch: next') + step('moved'));
  expect(offline.statuses).toEqual({ plain: 'ok', local: 'ok', moved: 'ok' });
  expect(offline.steps.moved.comment).toBe('it is cloned, but its origin is /elsewhere');
});
