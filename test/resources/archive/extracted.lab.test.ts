import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from '../file/stage.js';
import { startWebServer } from '../file/web-server.js';

const LONG = `app/${'long'.repeat(40)}`;
const extracted = (source, args = {}, comment?) => ['archive.extracted', { source, ...args }, comment];

function tarOf(...headers) {
  const archive = pack();
  for (const header of headers) archive.entry(header, '');
  archive.finalize();
  return buffer(archive);
}

let host, stage, web, gzipped;
beforeAll(async () => {
  host = await startHost('busybox');
  host.sh('mkdir -p /srv');
  web = await startWebServer({
    '/app.tgz': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipped),
  });
  stage = stageOn(host, {}, web.env);
  const script = `mkdir -p app/bin app/empty app/locked; echo run >app/bin/run; chmod 4755 app/bin/run; echo conf >app/é.conf
    echo x >${LONG}; ln app/bin/run app/hard; ln -s bin/run app/link; touch app/locked/f; chmod 555 app/locked
    tar -cf app.tar app; gzip -k app.tar; xz -k app.tar; zip -qry app.zip app; head -c 200 app.tar.gz >cut.tgz
    zip -q0 stored.zip app/é.conf; sed 's/conf$/cone/' stored.zip >damaged.zip
    head -c 17M /dev/zero >pad; cat app.tar pad >padded.tar`;
  execFileSync('sh', ['-ec', script], { cwd: stage.project.path('states') });
  gzipped = readFileSync(stage.project.path('states/app.tar.gz'));
});

test('tar and zip arrive whole, from the tree, a URL or the host', async () => {
  host.write('/srv/padded.tar', readFileSync(stage.project.path('states/padded.tar')));
  const sources = {
    tar: extracted('app.tar'),
    xz: extracted('salt://app.tar.xz', { archive_format: 'tar', options: 'J' }),
    zip: extracted('app.zip'),
    url: extracted(`${web.https}/app.tgz`, {
      source_hash: createHash('sha256').update(gzipped).digest('hex'),
    }),
    large: extracted('/srv/padded.tar'),
  };
  await stage.converge(
    Object.fromEntries(Object.entries(sources).map(([name, step]) => [`/srv/${name}`, step])),
  );
  for (const name of Object.keys(sources)) {
    const seen = host.sh(
      `cd /srv/${name}; cat app/hard app/é.conf ${LONG}; readlink app/link; stat -c %a app/bin/run app/locked app/empty`,
    );
    expect(seen, name).toBe('run\nconf\nx\nbin/run\n755\n555\n755\n');
  }
});

test('a login that is not root can fill a read-only directory', async () => {
  const plain = stageOn(host, host.settings('plain'));
  plain.project.write('states/app.tgz', gzipped);
  await plain.converge({ '/home/plain/opt': extracted('app.tgz') });
  expect(stage.stat('/home/plain/opt/app/locked/f')).toBe('644 1001:1001');
});

test('a file that differs is put right, unless another step manages it or it is to be kept', async () => {
  const states = {
    '/srv/flat': extracted('app.tar.gz', { options: '--strip-components=1', user: 'plain', clean: true }),
    '/srv/flat/é.conf': ['file.append', { text: 'mine' }],
  };
  await stage.converge(states);
  host.sh('cd /srv; echo changed | tee flat/bin/run tar/app/hard zip/app/hard flat/stray');
  const { statuses } = await stage.apply({
    ...states,
    '/srv/tar': extracted('app.tar', { overwrite: false }),
    '/srv/zip': extracted(`${web.https}/gone.zip`, { skip_verify: true, if_missing: '/srv/zip/app' }),
  });
  expect(Object.values(statuses)).toEqual(['changed', 'ok', 'ok', 'ok']);
  expect(host.sh('cd /srv; cat flat/bin/run flat/é.conf tar/app/hard zip/app/hard')).toBe(
    'run\nconf\nmine\nchanged\nchanged\n',
  );
  expect(stage.tree('/srv/flat')).not.toContain('stray');
  expect(stage.stat('/srv/flat/bin/run')).toBe('755 1001:0');
});

test('a bad archive writes nothing', async () => {
  const first = { name: 'app/first' };
  const archives = {
    up: [await tarOf(first, { name: 'app/../../up' }), 'outside the folder'],
    absolute: [await tarOf(first, { name: '/srv/absolute' }), 'outside the folder'],
    through: [
      await tarOf({ name: 'app/l', type: 'symlink', linkname: '/srv' }, { name: 'app/l/x' }),
      'below the symlink',
    ],
    hard: [await tarOf(first, { name: 'app/h', type: 'link', linkname: 'etc/passwd' }), 'hard link'],
    device: [await tarOf(first, { name: 'app/d', type: 'fifo' }), 'a pipe'],
    loose: [await tarOf(first, { name: 'second' }), 'enforce_toplevel'],
    page: ['<html>'.repeat(200), 'Cannot extract'],
    'cut.tgz': [undefined, 'unexpected end'],
    'damaged.zip': [undefined, '"app/é.conf" is damaged'],
  };
  for (const [name, [bytes]] of Object.entries(archives))
    if (bytes) stage.project.write(`states/${name}`, bytes);
  host.sh('mkdir /srv/linked; ln -s /srv /srv/linked/app');
  const before = stage.tree('/srv');
  await stage.refuse({
    ...Object.fromEntries(
      Object.entries(archives).map(([name, [, comment]]) => [
        name,
        extracted(name, { name: '/srv/bad' }, comment),
      ]),
    ),
    '/srv/linked': extracted('app.tar', {}, 'is a symlink'),
  });
  expect(stage.tree('/srv')).toEqual(before);
});
