import { compile, openProject } from '../../src/index.js';
import { makeLocalHost, makeProject } from '../support/index.js';

const TOPS = {
  'states/top.sls': "base: { '*': [main] }",
  'pillar/top.sls': "base: { '*': [p] }",
  'facts.json': '{}',
};
export const shown = (text) => `a: { test.show_notification: [text: "${text}"] }`;

/** The text of each host's first step, or why it has none. */
export async function compiled(folder, options = {}, more = {}) {
  const { error, hosts } = await compile(await openProject({ dir: folder.dir, ...options }), {
    targets: ['*'],
    ...more,
  });
  return error?.message ?? Object.values(hosts).map((host) => host.error?.message ?? host.steps[0].args.text);
}

export function onLocalHosts(files, names = ['web1']) {
  const folder = makeProject({ ...TOPS, ...files });
  folder.writeInventory(Object.fromEntries(names.map((name) => [name, makeLocalHost()])));
  return folder;
}
