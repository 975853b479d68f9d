// Reads the output of a dynamic inventory script for Ansible.
import pLimit from 'p-limit';
import { nodeOf } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { isList, isMap, Scalar, type Value, type ValueMap } from '../../input/value.js';
import type { Secrets } from '../../secrets/index.js';
import { nameFlaw } from '../names.js';
import { refuse, type AnsibleSource, type Vars } from './graph.js';
import { varsIn } from './values.js';

const GROUP_KEYS = ['hosts', 'vars', 'children'];
const PARALLEL_LOOKUPS = 8;

interface Listed {
  readonly name: string;
  readonly hosts: readonly string[];
  readonly children: readonly string[];
  readonly vars?: Value;
}

/** Reads the output of `--list`. If it has no `_meta`, `askAbout` runs the script with `--host` for each host. */
export async function fromScript(
  listed: ValueMap,
  askAbout: (host: string) => Promise<ValueMap>,
  at: Origin,
  secrets: Secrets,
): Promise<AnsibleSource> {
  const groups = [...listed].flatMap(([name, value]) => (name === '_meta' ? [] : groupOf(name, value, at)));
  const meta = listed.get('_meta');
  const known = isMap(meta) ? meta.get('hostvars') : undefined;
  const varsOf = (vars: Value | undefined): Vars =>
    varsIn(nodeOf(vars ?? new Map(), at), 'vars', { secrets, source: 'script' });
  const hostVars = new Map(
    await pLimit(PARALLEL_LOOKUPS).map(new Set(groups.flatMap(({ hosts }) => hosts)), async (host) => {
      if (isMap(known)) return [host, varsOf(known.get(host))] as const;
      // Never pass an invalid name to the script, which might read it as an option. It is reported later.
      return [host, varsOf(nameFlaw(host) ? undefined : await askAbout(host))] as const;
    }),
  );
  return {
    kind: 'ansible',
    isScript: true,
    addTo(graph) {
      for (const { name, hosts, children, vars } of groups) {
        const group = graph.group(name, at);
        for (const each of varsOf(vars)) graph.setVar(group, ...each);
        for (const child of children) graph.group(child, at).parents.add(group);
        for (const host of hosts) graph.addHost(host, group, hostVars.get(host) ?? new Map(), at);
      }
    },
  };
}

function groupOf(name: string, value: Value, at: Origin): Listed {
  const misshapen = (): never =>
    refuse(
      at,
      `group ${JSON.stringify(name)} must be a list of hosts, or a map with lists "hosts" and "children" and a map "vars".`,
    );
  const names = (list: Value = []): string[] =>
    isList(list) ? list.map((item) => (item instanceof Scalar ? item.text : misshapen())) : misshapen();
  if (!isMap(value)) return { name, hosts: names(value), children: [] };
  if (value.size > 0 && !GROUP_KEYS.some((key) => value.has(key))) misshapen();
  return {
    name,
    hosts: names(value.get('hosts')),
    children: names(value.get('children')),
    vars: value.get('vars'),
  };
}
