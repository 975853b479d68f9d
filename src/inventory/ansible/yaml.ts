// Reads Ansible's YAML format.
import { didYouMean } from '../../input/did-you-mean.js';
import { nodeOf, type Entry, type MapNode, type Node } from '../../input/node.js';
import { Scalar } from '../../input/value.js';
import { SECTIONS } from '../declarations.js';
import { refuse, type Graph, type Group } from './graph.js';
import { isNothing, varsIn, type AnsibleFile } from './values.js';

const GROUP_KEYS = ['hosts', 'vars', 'children'];

/** Whether a file has groups at its top. A misspelt `defaults` with only `vars` is not taken for a group. */
export const hasGroups = ({ entries }: MapNode): boolean =>
  entries.has('all') ||
  (!SECTIONS.some((section) => entries.has(section)) &&
    [...entries].some(
      ([name, { node }]) =>
        node.kind === 'map' &&
        GROUP_KEYS.some((key) => node.entries.has(key)) &&
        (node.entries.has('hosts') || !didYouMean(name, SECTIONS)),
    ));

export function addYaml(top: MapNode, file: AnsibleFile, graph: Graph): void {
  function addGroup(name: string, { keyAt, node }: Entry): Group {
    const group = graph.group(name, keyAt);
    const what = `group ${JSON.stringify(name)}`;
    if (node.kind !== 'map' && !isNothing(node))
      refuse(keyAt, `${what} of this Ansible inventory must be a map with "hosts", "vars" or "children".`);
    for (const [key, entry] of node.kind === 'map' ? node.entries : []) {
      if (key === 'vars') {
        for (const each of varsIn(entry.node, `the vars of ${what}`, file)) graph.setVar(group, ...each);
      } else if (key === 'children') {
        for (const child of namesIn(entry.node, key)) addGroup(...child).parents.add(group);
      } else if (key === 'hosts') {
        for (const [pattern, host] of namesIn(entry.node, key))
          graph.addPattern(
            pattern,
            group,
            varsIn(host.node, `the vars of host "${pattern}"`, file),
            host.keyAt,
          );
      } else {
        const hint = didYouMean(key, GROUP_KEYS) || ' It takes "hosts", "vars" and "children".';
        graph.warnings.push({
          message: `${JSON.stringify(key)} in ${what} is skipped, as Ansible skips it.${hint}`,
          at: entry.keyAt,
        });
      }
    }
    return group;
  }
  for (const group of top.entries) addGroup(...group);
}

function namesIn(node: Node, key: string): Iterable<[string, Entry]> {
  if (node.kind === 'map') return node.entries;
  if (node.kind === 'list') refuse(node.at, `"${key}" must be a map of names, each with a colon and no "-".`);
  return isNothing(node)
    ? []
    : [[node.scalar.text, { keyAt: node.at, node: nodeOf(Scalar.of(null), node.at) }]];
}
