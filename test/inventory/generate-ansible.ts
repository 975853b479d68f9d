// Makes random Ansible inventories. Every name begins with the inventory's own prefix, so that one run of
// ansible-inventory can read many of them.
const INI_VALUES = [
  ...[
    '1',
    '-7',
    '010',
    '00',
    '0x1F',
    '0o17',
    '1_000',
    '1.10',
    '1e3',
    '.5',
    '1.2.3',
    '10.0.0.1',
    '1,2',
    '1+2',
    '1-2',
  ],
  ...[
    'True',
    'False',
    'None',
    'true',
    'yes',
    'null',
    'text',
    '/a/b',
    'a=b',
    'é',
    '',
    '"5"',
    `"'5'"`,
    '"two words"',
  ],
  ...[
    '[1,2]',
    `"['a', 'b']"`,
    `"{'k': [1, None], 2: 'x'}"`,
    '[a,b]',
    '"(1)"',
    '"(1,)"',
    '"a#b"',
    '5#c',
    '5 # c',
  ],
  ...['"a\\"b"', 'a\\ b', `"'a\\tb'"`, `"'a' 'b'"`, '"{{ other }}"', '"#fff"', '[]', '{}', '"[1,,2]"'],
];
const YAML_VALUES = [
  ...[
    '1',
    '0644',
    '089',
    '0x1F',
    '0o17',
    '0b11',
    '1_000',
    '1:30',
    '1.10',
    '1e3',
    '1.0e+3',
    '.5',
    '-.5',
    '+1',
    '1.2.3',
  ],
  ...[
    'yes',
    'No',
    'on',
    'y',
    '~',
    '',
    'text',
    "'5'",
    '2024-01-02',
    '[1, a]',
    '{ k: 1 }',
    '{ j: { i: 2 } }',
    '"{{ other }}"',
  ],
];

export function generateAnsible(seed: number): Record<string, string> {
  let state = seed * 7919 + 1;
  const below = (count: number) => (state = (state * 48_271) % 2_147_483_647) % count;
  const pick = (items) => items[below(items.length)];
  const some = (items, oneIn = 2) => items.filter(() => below(oneIn) === 0);
  const prefix = `s${seed}`;
  const groups = ['e', 'b', 'D', 'a', 'c'].map((name) => `${prefix}_${name}`);
  const patterns = ['h1', 'h[1:3]', 'h[08:10]', 'r[a:b]x[:1]', 'h[0:4:2]', 'h2:2222'].map(
    (name) => `${prefix}-${name}`,
  );
  const names = () => some(['u', 'v', 'w']);
  const childrenOf = (index: number) => some(groups.slice(index + 1), 3);
  const yamlVars = () => names().map((name) => `${name}: ${pick(YAML_VALUES)}`);
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

  const iniGroup = (group: string, index: number) => [
    `[${group}] # hosts`,
    ...some(patterns).map((host) =>
      [host, ...names().map((name) => `${name}=${pick(INI_VALUES)}`)].join(' '),
    ),
    ...[`[${group}:children]`, ...childrenOf(index), '; comment', `[${group}:vars]`],
    ...names().map((name) => `${name} = ${pick(INI_VALUES)}`),
    ...some([`ansible_group_priority=${below(4)}`], 3),
  ];
  const yamlGroup = (group: string, index: number) => [
    `${group}:`,
    ...indented([
      'hosts:',
      ...indented(some(patterns).flatMap((host) => [`${host}:`, ...indented(yamlVars())])),
    ]),
    ...indented(['children:', ...indented(childrenOf(index).map((child) => `${child}:`))]),
    ...indented(['vars:', ...indented([...yamlVars(), ...some([`ansible_group_priority: ${below(4)}`], 3)])]),
  ];
  const lines = seed % 2 ? [...some(patterns, 3), ...groups.flatMap(iniGroup)] : groups.flatMap(yamlGroup);
  const owners = [
    ...groups.map((group) => `group_vars/${group}`),
    ...['h1', 'h2', 'h09'].map((host) => `host_vars/${prefix}-${host}`),
  ];
  const varsFiles = some(owners).flatMap((owner) =>
    pick([[''], ['.yml'], ['.yaml', '.yml'], ['/b.yml', '/a/c.yaml', '/d.txt']]).map((end) => [
      owner + end,
      yamlVars().join('\n'),
    ]),
  );
  return { [seed % 2 ? prefix : `${prefix}.yml`]: `${lines.join('\n')}\n`, ...Object.fromEntries(varsFiles) };
}
