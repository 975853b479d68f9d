import { builtinStates } from '../../src/resources/index.js';
import { described, project } from '../compile/project.js';

export { described };

export const FACTS = {
  os: 'Debian',
  os_family: 'Debian',
  kernel: 'Linux',
  osmajorrelease: 12,
  oscodename: 'bookworm',
  ipv4: ['127.0.0.1', '192.0.2.10'],
  ip4_interfaces: { lo: ['127.0.0.1'], eth0: ['192.0.2.10'] },
};

const INVENTORY = `
groups: { front: { hosts: ['web*'] } }
hosts:
  web1:
    host: 192.0.2.10
    vars: { port: 80, grains: { roles: [web, cache], site: { rack: 7 } } }
  web2: { host: 192.0.2.11, vars: { grains: { roles: [web] } } }
  db1: { vars: { mine: { key: abc } } }
`;

/** `files` lie under states/, but for those under pillar/. A string alone is main.sls, which every host gets. */
export function saltTree(files, options = {}) {
  const given = Object.entries(typeof files === 'string' ? { 'main.sls': files } : files);
  const placed = given.map(([path, text]) => [path.replace(/^pillar\//, '../pillar/'), text]);
  const pillar = given.some(([path]) => path.startsWith('pillar/')) ? 'pillar' : undefined;
  return project(
    { 'top.yaml': undefined, 'top.sls': "base: { '*': [main] }", ...Object.fromEntries(placed) },
    { inventory: INVENTORY, registry: builtinStates, pillar, ...options },
  );
}

export const compiled = async (files, facts: object = FACTS) =>
  (await saltTree(files)).compile('web1', facts);

/** The listed steps of a tree that must compile. */
export async function stepsOf(files, facts?) {
  const result = await compiled(files, facts);
  if (!result.ok) throw new Error(described(result));
  return result.list();
}

export const idsOf = async (files) => (await stepsOf(files)).map(({ id }) => id).join(' ');
export const refusalOf = async (files) => described(await compiled(files));

export const asFile = (template, files = {}) => ({
  'main.sls': '/f: { file.managed: [{ source: "salt://t.jinja" }, { template: jinja }] }',
  't.jinja': template,
  ...files,
});

/** What a template gives for web1. */
export const rendered = async (template, files?) => (await stepsOf(asFile(template, files)))[0].content;
