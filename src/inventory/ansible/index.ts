// Ansible's inventories. Each format adds to one graph of groups, which then becomes declarations like tssh's own.
import { join } from 'node:path';
import { valueOf } from '../../input/node.js';
import type { Secrets } from '../../secrets/index.js';
import { countMemberships, MOST_PROBLEMS, type Declarations } from '../declarations.js';
import type { Layer } from '../settings.js';
import { holdsTags } from '../tags.js';
import { Graph, groupNamesOf, refuse, type AnsibleSource, type Vars } from './graph.js';
import { addIni } from './ini.js';
import { openFile, parseAnsibleYaml } from './values.js';
import { openVarsFolder } from './vars-folders.js';
import { addYaml, hasGroups } from './yaml.js';

const YAML_START = /^(?:---|%|\{|- |[&?!]|(?:[^=\s]+|[^=[#]*?)\s*:(?:\s|$))/;

function isIni(text: string, name: string): boolean {
  if (/\.(?:ini|cfg)$/i.test(name)) return true;
  const [, first] = /^[ \t]*([^#;\s].{0,300})/m.exec(text) ?? [];
  if (first === undefined || YAML_START.test(first)) return false;
  return !/\.(?:ya?ml|json)$/i.test(name) || /^\[[\w.:-]+\]\s*\n\s*\S|^\S+ +\w+=/m.test(text);
}

/** Returns undefined if the text is not an Ansible inventory. */
export function readAnsibleText(text: string, shownAs: string, secrets: Secrets): AnsibleSource | undefined {
  const file = openFile(text, shownAs, secrets);
  if (isIni(file.text, shownAs)) return { kind: 'ansible', addTo: (graph) => addIni(file, graph) };
  if (!file.source && !/\b(?:all|hosts|children|vars|plugin)["']?\s*:/.test(text)) return undefined;
  const top = parseAnsibleYaml(file);
  if (top.kind !== 'map') return undefined;
  const plugin = top.entries.get('plugin');
  if (plugin?.node.kind === 'scalar')
    refuse(
      plugin.keyAt,
      `tssh does not run Ansible's inventory plugins. Give it a script that runs "ansible-inventory -i ${shownAs} --list".`,
    );
  return file.source || hasGroups(top)
    ? { kind: 'ansible', addTo: (graph) => addYaml(top, file, graph) }
    : undefined;
}

/** `folders` are those that may hold `group_vars/` and `host_vars/`. A later one wins. */
export function declareAnsible(
  sources: readonly AnsibleSource[],
  { folders, root, secrets }: { folders: readonly string[]; root: string; secrets: Secrets },
  into: Declarations,
): void {
  const graph = new Graph();
  for (const source of sources) source.addTo(graph);
  into.warnings.push(...graph.warnings.slice(0, MOST_PROBLEMS));
  const ansible = sources.every(({ isScript }) => isScript) ? 'script' : 'file';
  const layerOf = (vars: Vars, place: Pick<Layer, 'level' | 'group' | 'rank'>): Layer[] => {
    const [first] = vars.values();
    if (!first) return [];
    const node = { kind: 'map', at: first.keyAt, entries: vars } as const;
    const values = new Map([...vars].map(([name, entry]) => [name, valueOf(entry.node)]));
    const entries = new Map([['vars', { keyAt: node.at, node }]]);
    return [
      {
        ...place,
        ansible,
        settings: {},
        vars: values,
        hasTags: holdsTags(values),
        node: { ...node, entries },
      },
    ];
  };
  const open = (name: string): ((name: string) => Vars[])[] =>
    folders.map((folder) => openVarsFolder(join(folder, name), root, secrets));
  const [groupFiles, hostFiles] = [open('group_vars'), open('host_vars')];

  // Any file in group_vars/ wins over the groups' vars in the inventory, and one for a group wins over those for all.
  const allLayers = [
    ...layerOf(graph.groups.get('all')?.vars ?? new Map(), { level: 'defaults' }),
    ...groupFiles.flatMap((read) =>
      read('all').flatMap((vars) => layerOf(vars, { level: 'defaults', rank: 1 })),
    ),
  ];
  into.defaults.push(...allLayers);

  const used = new Set<string>();
  const hostLayers = new Map<Vars, Layer[]>();
  const ownLayers = (vars: Vars): Layer[] => {
    const layers = hostLayers.get(vars) ?? layerOf(vars, { level: 'host' });
    hostLayers.set(vars, layers);
    return layers;
  };
  for (const [name, host] of graph.hosts) {
    const groups = groupNamesOf(host);
    countMemberships(1 + groups.length, host.at, into);
    for (const group of groups) used.add(group);
    if (groups[0] === 'ungrouped') graph.group('ungrouped', host.at);
    const earlier = into.hosts.get(name);
    const own = [...host.vars, ...hostFiles.flatMap((read) => read(name))].flatMap(ownLayers);
    // A name such as `user@host` gives settings, which need a layer to come from.
    if (name.includes('@'))
      own.unshift({
        level: 'host',
        ansible,
        settings: {},
        node: { kind: 'map', at: host.at, entries: new Map() },
      });
    into.hosts.set(name, { at: host.at, ...earlier, layers: [...(earlier?.layers ?? []), ...own], groups });
  }

  for (const { name: group, vars } of graph.ordered()) {
    // Ansible opens only the files of groups that have hosts, so another's Vault may have another password.
    const files = (used.has(group) ? groupFiles : []).flatMap((read, index) =>
      read(group).flatMap((each) => layerOf(each, { level: 'group', group, rank: 2 + index })),
    );
    const { layers = [], patterns = [] } = into.groups.get(group) ?? {};
    into.groups.set(group, {
      layers: [...layers, ...layerOf(vars, { level: 'group', group }), ...files],
      patterns,
    });
  }
}
