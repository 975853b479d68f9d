import { posix } from 'node:path';
import { globMatcher } from '../python/fnmatch.js';
import { didYouMean } from '../input/did-you-mean.js';
import type { Entry, Node } from '../input/node.js';
import type { Origin } from '../input/problem.js';
import type { Candidate } from './targeting/matchers.js';
import { mergeEntries, type Entries } from './nodes.js';
import { slsName, slsNames } from './sls-names.js';
import { entriesOf, itemsOf, readTop, refuse, type TopItem } from './targeting/top.js';

interface PillarFiles {
  /** The pillar folder, as shown in messages. */
  readonly shown: string;
  /** Salt's `pillar_merge_lists`. */
  readonly joinsLists?: boolean;
  list(): readonly string[];
  has(inTree: string): boolean;
  /** Renders a pillar file, or throws an InputError. `variables` are the `defaults` that an include passes. */
  render(inTree: string, variables?: Entries): Promise<Node>;
}

/** Builds one host's pillar from the files that the top file assigns to it. Later files override earlier ones. */
export async function readPillar(files: PillarFiles, candidate: Candidate, only?: string): Promise<Entries> {
  const merged = (base: Entries, over: Entries): Entries => mergeEntries(base, over, files.joinsLists);
  const open = new Set<string>();
  const finished = new Map<string, Entries>();

  /** Reads a pillar file and its includes. The file's own data overrides what it includes. */
  async function read(inTree: string, variables?: Entries): Promise<Entries> {
    const known = variables ? undefined : finished.get(inTree);
    if (known ?? open.has(inTree)) return known ?? new Map();
    open.add(inTree);
    const own = new Map(entriesOf(await files.render(inTree, variables), 'a pillar file must be a map'));
    const include = own.get('include')?.node;
    own.delete('include');
    let data: Entries = new Map();
    for (const item of include ? itemsOf(include) : []) {
      const { name, key, defaults } = readInclude(item);
      for (const path of locate({ name, at: item.at, optional: false }, inTree, files))
        data = merged(data, nested(await read(path, defaults), key, item.at));
    }
    open.delete(inTree);
    data = merged(data, own);
    if (!variables) finished.set(inTree, data);
    return data;
  }

  if (only !== undefined) return read(only);
  const given = await readTop(await files.render('top.sls'), candidate);
  let pillar: Entries = new Map();
  for (const path of new Set(given.flatMap((item) => locate(item, 'top.sls', files))))
    pillar = merged(pillar, await read(path));
  return pillar;
}

function readInclude(item: Node): { name: string; key?: string; defaults?: Entries } {
  if (item.kind === 'scalar') return { name: item.scalar.text };
  const rule = 'a pillar include is a name, or a name with "key" and "defaults" under it';
  const [first, second] = entriesOf(item, rule);
  if (!first || second) refuse(item.at, `${rule}.`);
  const options = entriesOf(first[1].node, rule);
  const stray = [...options].find(([option]) => option !== 'key' && option !== 'defaults');
  if (stray) refuse(stray[1].keyAt, `${rule}.`);
  const [key, defaults] = [options.get('key')?.node, options.get('defaults')?.node];
  return {
    name: first[0],
    key: key?.kind === 'scalar' && !key.scalar.isEmpty ? key.scalar.text : undefined,
    defaults: defaults && entriesOf(defaults, '"defaults" must be a map'),
  };
}

const nested = (data: Entries, key: string | undefined, at: Origin): Entries =>
  (key?.split(':') ?? []).reduceRight<Entries>(
    (entries, part) => new Map<string, Entry>([[part, { keyAt: at, node: { kind: 'map', at, entries } }]]),
    data,
  );

function locate({ name, at, optional }: TopItem, from: string, files: PillarFiles): string[] {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/s.exec(name) ?? [];
  const folder = dots === '' ? '.' : posix.dirname(from) + '/..'.repeat(dots.length - 1);
  const stem = posix.join(folder, rest.replaceAll('.', '/'));
  const isWanted = globMatcher(stem.replaceAll('/', '.'));
  const found = isWanted
    ? files.list().filter((path) => path.endsWith('.sls') && path !== 'top.sls' && isWanted(slsName(path)))
    : [`${stem}.sls`, `${stem}/init.sls`].filter((path) => files.has(path)).slice(0, 1);
  if (found.length > 0 || optional) return found;
  const hint = didYouMean(name, slsNames(files.list()));
  return refuse(
    at,
    `there is no pillar "${name}": neither ${stem}.sls nor ${stem}/init.sls is in ${files.shown}.${hint}`,
  );
}
