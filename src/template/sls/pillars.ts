// Builds a host's pillar from all its sources: the tree, single files, commands and plugins.
import { nodeOf, valueOf, type Node } from '../../input/node.js';
import { fromJson, mergeMaps, type ValueMap } from '../../input/value.js';
import { PyDict, PyError, pyToJson } from '../../python/index.js';
import { candidateOf } from '../../salt/candidate.js';
import { asDict, update } from '../../salt/dicts.js';
import { commandOf, readCommandPillar, type PillarCommand } from '../../salt/external-pillar.js';
import { withReader, type Minion } from '../../salt/minion.js';
import { mergeEntries, type Entries } from '../../salt/nodes.js';
import { PillarGrains } from '../../salt/pillar-grains.js';
import { readPillar } from '../../salt/pillar.js';
import { dictOfEntries, pythonOfNode, pythonOfValue } from '../../salt/python-values.js';
import type { ExternalPillar, SaltPlugin, SaltSetup } from '../../salt/setup.js';
import { entriesOf, refuse } from '../../salt/targeting/top.js';
import type { PillarSource } from '../front-end.js';
import type { Finding, TemplateFile, TemplateTree } from '../renderer.js';
import type { Minions, MinionScope } from './minions.js';

export type RenderPillarFile = (
  file: TemplateFile,
  tree: TemplateTree,
  scope: MinionScope,
  variables?: Entries,
) => Promise<Node>;

/** One source. `before` is the data of the sources before it. */
type Layer = (minion: Minion, before: Entries) => Promise<Entries>;

const pluginFor = (name: string, { plugins = [] }: SaltSetup): SaltPlugin | undefined =>
  plugins.find((plugin) => plugin.pillar && plugin.name === name);

/** What Salt's configuration asks for and tssh lacks. Each stops every host. */
export function lackingInConfig(setup: SaltSetup): Finding[] {
  const { lacking = [], externalPillars = [] } = setup.config ?? {};
  const pillars = externalPillars
    .filter(({ name }) => !['cmd_yaml', 'cmd_json'].includes(name) && !pluginFor(name, setup))
    .map(({ name, at }): Finding => ({
      message: `the external pillar "${name}" is not supported. Use cmd_yaml or cmd_json, or port it: tssh init --plugin ${name}`,
      at,
      unsupported: { kind: 'external pillar', name },
    }));
  return [...lacking, ...pillars].map((finding) => ({ ...finding, kind: 'definite' }));
}

/** The host's vars with these entries merged in: as Jinja sees them, and as tssh's own templates do. */
export function withVars({ host }: Minion, entries: Entries): { pillar: PyDict; vars: ValueMap } {
  const flags: ValueMap = host.layers?.find(({ level }) => level === '--var')?.vars ?? new Map();
  const pillar = update(asDict(pythonOfValue(host.vars), 'vars'), dictOfEntries(entries));
  const own = new Map([...entries].map(([key, { node }]) => [key, valueOf(node)]));
  return {
    pillar: update(pillar, asDict(pythonOfValue(flags), '--var')),
    vars: mergeMaps(mergeMaps(host.vars, own), flags),
  };
}

export class Pillars {
  /** By host and command. A host may be compiled twice in a run, and must get the same data. */
  private readonly printed = new Map<string, Entries>();

  constructor(private readonly minions: Minions) {}

  /** As Salt's master does, the controller answers the functions that a pillar calls. Grains are still the host's. */
  read(sources: readonly PillarSource[], of: Minion, render: RenderPillarFile): Promise<Entries> {
    const { config, plugins = [] } = of.setup;
    const items = config?.externalPillars ?? [];
    const own = sources.map((source) =>
      'program' in source
        ? this.ofCommand({ title: source.shown, command: [source.program, of.host.name] })
        : this.ofFiles(source, render),
    );
    const external = [
      ...items.flatMap((item) => this.ofItem(item, of) ?? []),
      ...plugins
        .filter(({ name }) => !items.some((item) => item.name === name))
        .map((each) => this.ofPlugin(each)),
    ];
    const layers = config?.externalPillarsFirst ? [...external, ...own] : [...own, ...external];
    const grains = new PillarGrains(of);
    return withReader(of, undefined, async (reader) => {
      const minion = { ...of, grains, reader, asksController: true, peers: undefined };
      let entries: Entries = new Map();
      for (const layer of layers)
        entries = mergeEntries(entries, await layer(minion, entries), config?.mergesPillarLists);
      return entries;
    });
  }

  private scopeAfter(minion: Minion, before: Entries): MinionScope {
    return this.minions.scopeOf({ ...minion, pillar: withVars(minion, before).pillar });
  }

  private ofFiles(
    { files, only }: Extract<PillarSource, { files: unknown }>,
    render: RenderPillarFile,
  ): Layer {
    return (minion, before) => {
      const scope = this.scopeAfter(minion, before);
      const absent = (inTree: string): never =>
        refuse(
          undefined,
          `there is no ${inTree} in ${files.shown}. Write one, or give --pillar a single file.`,
        );
      const pillarFiles = {
        ...files,
        has: (inTree: string) => files.find(inTree) !== undefined,
        render: (inTree: string, more?: Entries) =>
          render(files.find(inTree) ?? absent(inTree), files, scope, more),
        joinsLists: minion.setup.config?.mergesPillarLists,
      };
      return readPillar(pillarFiles, candidateOf(scope.minion), only);
    };
  }

  private ofItem(item: ExternalPillar, { host, setup }: Minion): Layer | undefined {
    const plugin = pluginFor(item.name, setup);
    if (plugin) return this.ofPlugin(plugin, item);
    const command = commandOf(item, host.name);
    return command && this.ofCommand(command);
  }

  private ofCommand(source: PillarCommand): Layer {
    return async (minion) => {
      if (minion.sample) {
        minion.sample.guessed.add(source.title);
        return new Map();
      }
      const key = JSON.stringify([minion.host.name, source.command]);
      const entries = this.printed.get(key) ?? (await readCommandPillar(source, minion));
      this.printed.set(key, entries);
      return entries;
    };
  }

  private ofPlugin(plugin: SaltPlugin, item?: ExternalPillar): Layer {
    return async (minion, before) => {
      const { pillar: body, name } = plugin;
      if (!body) return new Map();
      try {
        const args = item ? [pythonOfNode(item.settings)] : [];
        const data = await this.minions.callPlugin({ plugin, body, args }, this.scopeAfter(minion, before));
        if (data !== null && !(data instanceof PyDict))
          throw new PyError(plugin.describeError(new Error('a pillar must return a map')));
        return entriesOf(nodeOf(fromJson(pyToJson(data)), item?.at ?? { file: name, line: 1, text: '' }), '');
      } catch (error) {
        if (!(error instanceof PyError)) throw error;
        return refuse(item?.at, `the pillar "${name}" of ${minion.host.name}: ${error.message}`);
      }
    };
  }
}
