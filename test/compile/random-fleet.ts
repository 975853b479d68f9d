// Trees in which some steps differ by host and most do not, with mistakes that only some hosts bring out.
import fc from 'fast-check';
import { stringify } from 'yaml';

const NATIVE = {
  suffix: 'yaml',
  host: '{{host.name}}',
  os: '{{facts.os}}',
  of: (name) => `{{vars.${name}}}`,
  when: (one, other) => `{{#if vars.flag}}\n${one}{{else}}\n${other}{{/if}}\n`,
  each: (text) => `{{#each vars.list}}\n${text('{{this}}')}{{/each}}\n`,
  source: (name) => `    - source: ${name}.hbs\n`,
  files: {
    'states/top.yaml': "'*': [main]\n",
    'states/own.hbs': '{{host.name}} {{n}}\n{{#each vars.list}}{{this}}:{{../vars.port}} {{/each}}\n',
    'states/peers.hbs': '{{host.name}}\n{{#each inventory.hosts}}\n{{name}} {{n}} {{@index}}\n{{/each}}\n',
    'states/others.hbs':
      '{{#each inventory.hosts}}{{#if (ne name @root.host.name)}}{{name}}{{/if}}{{/each}}\n' +
      '{{#each inventory.hosts}}{{lookup (lookup .. "host") "name"}}{{/each}}\n' +
      '{{#each inventory.hosts}}{{vars.key}}{{facts.os}}{{/each}}\n',
  },
};

const JINJA = {
  suffix: 'sls',
  host: '{{ grains.id }}',
  os: '{{ grains.os }}',
  of: (name) => `{{ pillar.${name} }}`,
  when: (one, other) => `{% if pillar.flag -%}\n${one}{% else -%}\n${other}{% endif -%}\n`,
  each: (text) => `{% for item in pillar.list -%}\n${text('{{ item }}')}{% endfor -%}\n`,
  source: (name) => `    - source: salt://${name}.jinja\n    - template: jinja\n`,
  files: {
    'states/top.sls': "base: { '*': [main] }\n",
    'states/own.jinja': '{{ name }} {{ n }} {% do pillar.list.append(n) %}{{ pillar.list }}\n',
    'states/peers.jinja': '{{ grains.id }} {{ mode }}\n',
    'states/others.jinja': '{{ pillar.key }}\n',
  },
};

export const LANGUAGES = { native: NATIVE, jinja: JINJA };
type Language = typeof NATIVE;

function stepsIn({ host, os, of, when, each, source }: Language, n: number) {
  const file = (id, ...args) => `${id}:\n  file.managed:\n${args.map((arg) => `    - ${arg}\n`).join('')}`;
  const rendered = (id, name) => file(id, `context: { n: ${n} }`) + source(name);
  const twin = file(`/twin${n}`, `mode: ${of('mode')}`);
  return [
    file(`/same${n}`, 'contents: a', 'require: [base]'),
    file(`/${host}/${n}`, 'mode: 644', 'watch_in: [{ service: base }]'),
    file(`"${of('folder')}/${n}"`, 'contents: a'),
    file(`named${n}`, `name: /${host}/${n}`, `contents: ${os}`),
    file(`/port${n}`, `contents: "${of('port')}"`, `order: ${of('port')}`),
    file(`/mode${n}`, `mode: ${of('mode')}`),
    file(`/key${n}`, `contents: "key ${of('key')}"`),
    file(`/var${n}`, 'contents_pillar: key'),
    file(`/rare${n}`, 'contents_pillar: rare'),
    file(`many${n}`, `names: [/a${n}, { /b${n}: [{ mode: 600 }] }]`, 'unless: test -e /x'),
    file(`/use${n}`, 'use: [{ file: /lender }]'),
    file(`/want${n}`, `require: [{ test: "${of('want')}" }]`),
    file(`/block${n}`, `contents: |\n        one\n\n        ${of('port')}\n`),
    file(`/anchor${n}`, `contents: &a${n} "${of('port')}"`) + file(`/alias${n}`, `contents: *a${n}`),
    rendered(`/own${n}`, 'own'),
    rendered(`/peers${n}/${host}`, 'peers'),
    rendered(`/others${n}`, 'others'),
    when(twin, twin),
    when(file(`/yes${n}`, 'require: [base]', 'require: [/lender]'), `/no${n}: file.absent\n`),
    each((item) => `${item}${n}: pkg.installed\n`),
    `echo ${host} ${n}:\n  cmd.run:\n    - creates: /made\n    - retry: true\n`,
    `"${of('want')}-${n}":\n  user.present:\n    - groups: [b, a]\n`,
  ];
}

const BASE = 'base: service.running\nnginx: test.nop\n/lender:\n  file.managed:\n    - contents: lent\n';
const mostly = (usual, ...rare) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, fc.constantFrom(...rare));

const hostOf = fc.record({
  kernel: mostly('Linux', 'Windows'),
  vars: fc.record({
    port: mostly(80, 443, '80', 'http'),
    mode: mostly('644', '600', 'rwx'),
    folder: mostly('/srv', '/opt', 'relative', 'C:'),
    want: mostly('nginx', 'absent'),
    flag: fc.boolean(),
    list: mostly(['a', 'b'], [], ['b'], ['a', 'a']),
    rare: mostly(undefined, 'here'),
    key: mostly('KEY_ONE', 'KEY_TWO', 'KEY_NONE'),
  }),
});

export const SECRETS = { KEY_ONE: 'first-secret', KEY_TWO: 'second-secret' };

export const randomFleet = (language: Language) =>
  fc
    .record({
      picks: fc.array(fc.nat(stepsIn(language, 0).length - 1), { minLength: 2, maxLength: 7 }),
      extended: fc.boolean(),
      hosts: fc.array(hostOf, { minLength: 7, maxLength: 7 }),
    })
    .map(({ picks, extended, hosts }) => {
      const extension = 'extend:\n  /lender:\n    file.managed:\n      - mode: 600\n';
      const steps = picks.map((pick, n) => stepsIn(language, n)[pick]);
      const named = hosts.map(({ vars }, index) => [`web${index}`, { vars }]);
      const inventory = stringify({ hosts: Object.fromEntries(named) }, { aliasDuplicateObjects: false });
      return {
        kernels: hosts.map(({ kernel }) => kernel),
        files: {
          ...language.files,
          'inventory/hosts.yaml': inventory.replaceAll('KEY_', '!env KEY_'),
          [`states/main.${language.suffix}`]:
            BASE + steps.join('') + (extended ? language.when(extension, '') : ''),
        },
      };
    });
