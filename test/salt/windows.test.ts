import { expect, test } from 'vitest';
import { compiled, FACTS } from './tree.js';

const FILES = {
  'pillar/top.sls': "base: { '*': [p] }",
  'pillar/p.sls': 'SCHEMA: sales',
  'main.sls': String.raw`
{% if grains['kernel'] in ['Windows'] %}
{% set dir = 'C:\scratch' %}
{% set hosts = 'C:\Windows\system32\drivers\etc\hosts' %}
notes:
  file.replace:
    - name: {{ dir }}\notes.txt
    - pattern: draft
    - repl: final
batch:
  file.blockreplace:
    - name: {{ dir }}\env.bat
    - marker_start: rem BEGIN
    - marker_end: rem END
    - content: |
        set ID=corp\{{ pillar["SCHEMA"] }}
        set NOTE="a b"
{% else %}
{% set hosts = '/etc/hosts' %}
{% endif %}
hosts:
  file.blockreplace:
    - name: {{ hosts }}
    - content: 192.0.2.7 db
    - append_if_not_found: True
    - backup: .bak
`,
};

test('backslashes in paths and contents arrive as typed', async () => {
  const steps = (await compiled(FILES, { kernel: 'Windows', os: 'Windows', os_family: 'Windows' })).list();
  expect(steps.map(({ name }) => name)).toEqual([
    String.raw`C:\scratch\notes.txt`,
    String.raw`C:\scratch\env.bat`,
    String.raw`C:\Windows\system32\drivers\etc\hosts`,
  ]);
  expect(steps[1].args.content).toBe('set ID=corp\\sales\nset NOTE="a b"\n');
});

test('the same state gives a Linux host only its own step', async () => {
  expect((await compiled(FILES, FACTS)).plan.map(({ name }) => name)).toEqual(['/etc/hosts']);
});
