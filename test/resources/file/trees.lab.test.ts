import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { KINDS, otherThan, stageOn } from './stage.js';

const recurse = (args, comment?) => ['file.recurse', { source: 'site', ...args }, comment];

describe.each(KINDS)('on %s', (kind) => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
    stage = stageOn(host);
    const { write, path } = stage.project;
    const files = {
      '.hidden': 'h',
      'bin/run': '{{as is}}',
      'app.conf.HBS': '{{host.name}} {{port}}',
      'old.tmp': '',
      "it's\\odd": 'o',
    };
    for (const [name, text] of Object.entries(files)) write(`states/site/${name}`, text);
    chmodSync(path('states/site/bin/run'), 0o755);
    mkdirSync(path('states/site/empty'));
    symlinkSync('.hidden', path('states/site/link'));
  });
  const context = { port: 80 };

  test('a folder is copied, with its templates, modes and links', async () => {
    await stage.converge({
      '/srv/a/plain': recurse({
        context,
        exclude_pat: ['*.tmp', 'E@odd$'],
        file_mode: 640,
        dir_mode: 750,
        user: 'plain',
      }),
      '/srv/a/kept': recurse({
        context,
        source: ['nowhere', 'salt://site/'],
        file_mode: 'keep',
        include_empty: true,
        keep_symlinks: true,
      }),
      '/srv/a/some': recurse({ include_pat: ['*.tmp', 'bin'], maxdepth: 0 }),
    });
    expect(stage.tree('/srv/a/plain')).toEqual(['.hidden', 'app.conf', 'bin', 'bin/run', 'link']);
    expect(stage.tree('/srv/a/some')).toEqual(['old.tmp']);
    expect(
      host.sh('cd /srv/a; cat plain/app.conf plain/bin/run plain/link; readlink kept/link; ls -d kept/empty'),
    ).toBe('web1 80{{as is}}h.hidden\nkept/empty\n');
    expect(
      ['plain', 'plain/bin', 'plain/bin/run', 'kept/bin/run'].map((name) => stage.stat(`/srv/a/${name}`)),
    ).toEqual(['750 1001:0', '750 1001:0', '640 1001:0', '755 0:0']);
  });

  test('clean spares what is managed, excluded, mounted, or behind a link', async () => {
    host.sh(`mkdir -p /srv/c/junk/deep /srv/c/logs /srv/c/theirs /srv/c/mount /srv/c/app.conf/x /srv/outside; cd /srv/c
      touch junk/deep/f logs/a.log logs/b theirs/f stray /srv/outside/run; ln -s /srv/outside bin; ln -s /srv/outside out
      ln -s c /srv/alias; mount -t tmpfs tmpfs mount; touch mount/f`);
    const states = {
      '/srv/c/early': ['file.managed'],
      key: ['cmd.run', { name: 'touch /srv/c/key', creates: '/srv/c/key' }],
      '/srv/c/planned': ['file.directory'],
      '/srv/c': recurse({ context, clean: true, exclude_pat: ['*.log', 'it*'] }),
      '/srv/alias/junk/late': ['file.managed'],
      '/srv/c/theirs': ['file.directory', { mode: 700 }],
    };
    const planned = await stage.apply(states, '--dry-run');
    const { steps } = await stage.converge(states);
    expect(planned.steps['/srv/c'].changes).toEqual(steps['/srv/c'].changes);
    expect(stage.tree('/srv/c').join(' ')).toBe(
      '.hidden app.conf bin bin/run early junk junk/late key link logs logs/a.log mount mount/f old.tmp planned theirs theirs/f',
    );
    expect(host.sh('wc -c </srv/outside/run').trim()).toBe('0');
  });

  test('a directory is cleaned and owned throughout, and not through links', async () => {
    host.sh(
      `mkdir -p /srv/d/sub/deep /srv/e; cd /srv/d; touch f sub/deep/g /srv/target /srv/was-file /srv/e/stray; ln -s /srv/target l`,
    );
    await stage.converge({
      '/srv/d': [
        'file.directory',
        { user: 'plain', dir_mode: 750, file_mode: 640, recurse: ['user', 'mode'] },
      ],
      '/srv/was-file': ['file.directory', { force: true }],
      cleaned: ['file.directory', { name: '/srv/e', clean: true }],
      filled: recurse({ name: '/srv/e', include_pat: 'bin/*' }),
    });
    expect(['d/sub/deep', 'd/sub/deep/g', 'd/l', 'target'].map((name) => stage.stat(`/srv/${name}`))).toEqual(
      ['750 1001:0', '640 1001:0', '777 1001:0', '644 0:0'],
    );
    expect(stage.tree('/srv/e')).toEqual(['bin', 'bin/run']);
  });

  test('what is of another type fails the step before anything is written', async () => {
    host.sh('mkdir -p /srv/f /srv/g/old.tmp; ln -s /etc /srv/f/bin; ln -s / /srv/root');
    await stage.refuse({
      '/srv/f': recurse({ context }, '/srv/f/bin is a symlink, not a directory'),
      '/srv/g': recurse({ context }, 'is a directory, not a file'),
      '/srv/root': ['file.directory', { clean: true }, 'root directory'],
      '/srv/copy': ['file.copy', { source: '/srv/none' }, 'does not exist'],
      '/srv/g/inside': ['file.copy', { source: '/srv/g' }, 'inside it'],
      '/srv/none': ['file.exists', {}, 'does not exist'],
      '/etc': ['file.missing', {}, 'exists'],
    });
    expect(stage.tree('/srv/f')).toEqual(['bin']);
  });

  test('files and directories are copied on the host', async () => {
    host.sh(
      `mkdir -p /srv/from/sub; cd /srv/from; echo one >sub/f; ln -s sub/f l; chmod 600 sub/f; chown 1001 sub/f; echo mine >/srv/mine; echo x >/srv/forced`,
    );
    await stage.converge({
      '/srv/to': ['file.copy', { source: '/srv/from', preserve: true, force: true }],
      '/srv/into': ['file.copy', { source: '/srv/from/l', subdir: true, makedirs: true }],
      '/srv/forced': ['file.copy', { source: '/srv/from/sub/f', force: true }],
    });
    const untouched = {
      '/srv/mine': ['file.copy', { source: '/srv/forced' }],
      '/srv/to': ['file.exists'],
      '/srv/none': ['file.missing'],
    };
    expect(otherThan('ok', await stage.apply(untouched))).toEqual({});
    expect(host.sh('cd /srv; cat to/l into/l forced mine')).toBe('one\none\none\nmine\n');
    expect([stage.stat('/srv/to/sub/f'), stage.stat('/srv/into/l')]).toEqual(['600 1001:0', '600 0:0']);
  });

  test('hundreds of files take a few round trips, and only one that differs travels', async () => {
    for (let index = 0; index < 300; index++)
      stage.project.write(`states/many/${index % 7}/${index}`, `${index}\n`);
    const states = { '/srv/many': recurse({ source: 'many', clean: true }) };
    await stage.apply(states);
    const right = (await stage.apply(states)).report;
    expect(right.status).toBe('ok');
    expect(right.roundTrips).toBeLessThanOrEqual(4);
    host.write('/srv/many/0/7', 'x\n');
    const { steps } = await stage.apply(states, '--dry-run', '--diff');
    expect(steps['/srv/many'].operations).toEqual([expect.stringContaining('write /srv/many/0/7 ')]);
    expect(steps['/srv/many'].changes.diff).toContain('-x\n+7\n');
  });
});
