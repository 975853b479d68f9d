import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { KINDS, otherThan, stageOn } from './stage.js';

const A = { pattern: '^a=.*', repl: 'a=2' };
const replace = (args, comment?) => ['file.replace', { ...A, ...args }, comment];

describe.each(KINDS)('on %s', (kind) => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
    stage = stageOn(host);
  });

  test('edits of one file follow each other, in a dry run too, and a right file is not written', async () => {
    host.sh(`printf 'a=1\\r\\n#b\\r\\nc\\r\\ncaf\\351' >/srv/conf; chmod 644 /srv/conf`);
    stage.project.write('states/piece.hbs', 'for {{host.name}}\n');
    const name = '/srv/conf';
    const states = {
      replace: replace({ name, backup: '.bak' }),
      uncomment: ['file.uncomment', { name, regex: 'b' }],
      comment: ['file.comment', { name, regex: 'c$' }],
      line: ['file.line', { name, mode: 'ensure', content: 'l', after: '^a=2' }],
      keyvalue: ['file.keyvalue', { name, key: 'k', value: 'v', prepend_if_not_found: true }],
      append: ['file.append', { name, source: 'piece.hbs', show_changes: false }],
      block: [
        'file.blockreplace',
        {
          name,
          marker_start: '<',
          marker_end: '>',
          content: 'x',
          append_if_not_found: true,
          mode: 600,
          user: 'plain',
        },
      ],
      '/srv/new/app.ini': ['file.prepend', { text: '; top', makedirs: true }],
      ini: ['ini.options_present', { name: '/srv/new/app.ini', sections: { s: { on: 'no' } } }],
    };
    const planned = await stage.apply(states, '--dry-run', '--diff');
    expect(host.sh('ls -d /srv/conf* /srv/n* || :')).toBe('/srv/conf\n');
    const { steps } = await stage.converge(states, '--diff');
    for (const id of Object.keys(states)) expect(planned.steps[id].changes, id).toEqual(steps[id].changes);

    expect(host.read(name).toString('latin1')).toBe(
      'k=v\na=2\nl\nb\n#c\ncaf\xe9\nfor web1\n<\nx\n>\n'.replaceAll('\n', '\r\n'),
    );
    expect(host.read(`${name}.bak`).toString('latin1')).toBe('a=1\r\n#b\r\nc\r\ncaf\xe9');
    expect(stage.text('/srv/new/app.ini')).toBe('; top\n\n[s]\non = no\n');
    expect(steps.replace.changes.diff).toMatch(/^-a=1\r\n\+a=2\r\n[^]* caf\\xe9/m);
    expect(steps.append.changes.diff).toBeUndefined();
    expect(steps.block.changes).toMatchObject({
      mode: { old: '0644', new: '0600' },
      user: { old: 'root', new: 'plain' },
    });

    const before = stage.stat(name, '%i %y');
    expect((await stage.apply(states)).report.roundTrips).toBeLessThanOrEqual(4);
    expect(stage.stat(name, '%i %y')).toBe(before);
  });

  test('bad input fails its step and leaves the bytes', async () => {
    host.sh(`cd /srv; echo a=1 >grows; printf 'a=1\\n\\0' >binary; yes a=1 | head -c 17000000 >huge`);
    await stage.refuse({
      '/srv/none': replace({}, 'does not exist'),
      '/srv': replace({}, 'is a directory'),
      '/srv/binary': replace({}, 'binary'),
      '/srv/huge': replace({}, '16 MB'),
      '/srv/grows': replace({ pattern: '1', repl: '11' }, 'again on the next run'),
    });
    expect(host.sh('cat /srv/grows; head -n 1 /srv/huge')).toBe('a=1\na=1\n');
    await stage.converge({
      '/srv/grows': replace({ pattern: '1', repl: '11', unless: 'grep -q 11 /srv/grows' }),
    });
    expect(stage.text('/srv/grows')).toBe('a=11\n');
    expect(otherThan('ok', await stage.apply({ '/srv/none': replace({ ignore_if_missing: true }) }))).toEqual(
      {},
    );
  });

  test('a change that someone makes between the read and the write is kept', async () => {
    // The guard runs at the step's turn, and the file was read ahead of it.
    host.sh('echo a=1 >/srv/shared; echo a=1 >/srv/backed');
    const { statuses } = await stage.apply({
      '/srv/shared': replace({ onlyif: 'echo theirs >>/srv/shared' }),
      '/srv/backed': replace({ onlyif: 'echo theirs >>/srv/backed', backup: '~' }),
    });
    expect(statuses).toEqual({ '/srv/shared': 'changed', '/srv/backed': 'changed' });
    expect(host.sh('cd /srv; cat shared backed backed~')).toBe('a=2\ntheirs\na=2\ntheirs\na=1\ntheirs\n');
  });

  if (kind !== 'debian') return;

  test('data is written or merged, and a diff of a binary or large file is one line', async () => {
    host.sh(
      `cd /srv; echo '{"keep": [1], "m": {"a": 1}}' >merge.json; printf '# why\\nm:\\n  a: 1\\n' >merge.yaml`,
    );
    stage.project.write('states/large', 'x\n'.repeat(600_000));
    const dataset = { m: { b: 'no' } };
    const { steps } = await stage.converge(
      {
        '/srv/data.json': ['file.serialize', { dataset }],
        '/srv/data': ['file.serialize', { dataset, formatter: 'YAML' }],
        '/srv/merge.json': ['file.serialize', { dataset, merge_if_exists: true }],
        '/srv/merge.yaml': ['file.serialize', { dataset, merge_if_exists: true }],
        '/srv/binary': ['file.managed', { contents: 'text', backup: 'minion' }],
        '/srv/large': ['file.managed', { source: 'large' }],
      },
      '--diff',
    );
    expect(stage.text('/srv/data.json')).toBe('{\n  "m": {\n    "b": "no"\n  }\n}\n');
    expect(stage.text('/srv/data')).toBe('m:\n  b: "no"\n');
    expect(JSON.parse(stage.text('/srv/merge.json'))).toEqual({ keep: [1], m: { a: 1, b: 'no' } });
    expect(stage.text('/srv/merge.yaml')).toBe('# why\nm:\n  a: 1\n  b: "no"\n');
    expect(steps['/srv/binary'].changes.diff).toBe('Binary file (5 bytes -> 5 bytes)');
    expect(steps['/srv/large'].changes.diff).toBe('Too large to show (absent -> 1200000 bytes)');
    expect(host.sh('cat /var/backups/tssh/srv/binary.*')).toBe('a=1\n\0');
  });

  test('a pattern that backtracks without end fails only its step', async () => {
    host.write('/srv/slow', `${'a'.repeat(60)}!\n`);
    const { steps } = await stage.apply({
      '/srv/slow': replace({ pattern: '^(a+)+$' }),
      '/srv/next': ['file.managed'],
    });
    expect(steps['/srv/slow']).toMatchObject({
      status: 'failed',
      comment: expect.stringContaining('backtracks'),
    });
    expect(steps['/srv/next'].status).toBe('changed');
  });
});
