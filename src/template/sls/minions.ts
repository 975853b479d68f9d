import { asDict } from '../../salt/dicts.js';
import { functionNames, SaltFunctions } from '../../salt/functions/index.js';
import { Grains } from '../../salt/grains/grains.js';
import { NeedsFacts, type KnownHost, type Minion, type Sample } from '../../salt/minion.js';
import { inventoryVariables } from '../../salt/other-hosts.js';
import { optsOf } from '../../salt/opts.js';
import { pythonOfValue } from '../../salt/python-values.js';
import { templatePathVariables } from '../../salt/sls-names.js';
import type { SaltSetup } from '../../salt/setup.js';
import { PyError, PyFunction, str, type Keywords, type PyValue } from '../../python/index.js';
import type { Masker } from '../../secrets/index.js';
import type { TemplateContext, TemplateFile } from '../renderer.js';
import type { Engine } from './engines.js';
import { PeerCache } from './peers.js';
import { callPlugin, GrainsWithPlugins, type PluginCall } from './plugins.js';
import { renderJinja, type Variables } from './templates.js';

/** A host as Salt sees it (a minion), with the variables that all its templates get. */
export interface MinionScope {
  readonly minion: Minion;
  readonly salt: SaltFunctions;
  readonly variables: Variables;
}

/** Keeps one MinionScope for each compilation, which all the templates of that compilation share. */
export class Minions {
  /** Set while `validate` compiles a host with made-up facts. */
  sample: Sample | undefined;
  readonly peers = new PeerCache(this);
  private readonly known = new WeakMap<TemplateContext, MinionScope | 'unknown'>();
  private readonly expressions = new Map<string, TemplateFile>();
  private readonly fromPlugins: Record<'functions' | 'grains', ReadonlyMap<string, PluginCall>>;

  constructor(
    private readonly engineOf: (file: TemplateFile) => Engine,
    private readonly setup: SaltSetup,
    readonly secrets: Masker | undefined,
  ) {
    const supplied = (kind: 'functions' | 'grains'): Map<string, PluginCall> =>
      new Map(
        setup.plugins?.flatMap((plugin) =>
          [...plugin[kind]].map(([name, body]) => [name, { plugin, body }] as const),
        ),
      );
    this.fromPlugins = { functions: supplied('functions'), grains: supplied('grains') };
  }

  /** Whether tssh or a plugin has this `salt[...]` function. */
  hasFunction(name: string): boolean {
    return functionNames().has(name) || this.fromPlugins.functions.has(name);
  }

  /** Throws NeedsFacts where the host or its pillar is not known. */
  of(templateContext: TemplateContext): MinionScope {
    const { host } = templateContext;
    const known = this.known.get(templateContext);
    if (!host || known === 'unknown') throw new NeedsFacts();
    if (known) return known;
    const { facts, reader, inventory, fleetFacts, states: files } = templateContext;
    const shared = {
      inventory,
      fleetFacts,
      files,
      setup: this.setup,
      sample: this.sample,
      evaluate: (expression: string, variables: Readonly<Record<string, PyValue>>) =>
        this.evaluate(expression, variables),
      render: async (minion: Minion, text: string, inTree: string | undefined, more: Keywords) => {
        const { variables } = this.scopeOf(minion);
        const file = { path: inTree ?? 'the string of slsutil.renderer', text };
        const own = inTree === undefined ? [] : templatePathVariables(inTree);
        return (await renderJinja(this.engineOf(file), new Map([...variables, ...own, ...more]), files)).text;
      },
      warn: templateContext.warn.bind(templateContext),
    };
    const minion = this.minionLike(shared, { host, facts, reader });
    const peers = this.peers.peersOf(minion, ({ pillar }) => Promise.resolve(pillar));
    const scope = this.scopeOf({ ...minion, peers });
    this.known.set(templateContext, scope);
    return scope;
  }

  /** Sets the rendered pillar. Undefined means that it could not be rendered, and makes `of` throw NeedsFacts. */
  setPillar(templateContext: TemplateContext, rendered: Pick<Minion, 'pillar' | 'peers'> | undefined): void {
    this.known.set(
      templateContext,
      rendered ? this.scopeOf({ ...this.of(templateContext).minion, ...rendered }) : 'unknown',
    );
  }

  /** Makes the minion of a host, without its pillar. `shared` gives what all the hosts of a run have in common. */
  minionLike(
    shared: Omit<Minion, keyof KnownHost | 'grains' | 'pillar' | 'opts'>,
    target: KnownHost,
  ): Minion {
    const { host, facts, reader } = target;
    const minion: Minion = {
      ...shared,
      host,
      facts,
      reader,
      peers: undefined,
      grains: new Grains(target),
      pillar: asDict(pythonOfValue(host.vars), 'vars'),
      opts: optsOf(host),
    };
    const { grains } = this.fromPlugins;
    if (grains.size === 0) return minion;
    // As in Salt, a plugin's grain sees neither the pillar nor other such grains, so none can depend on itself.
    const compute = async (name: string): Promise<PyValue> => {
      const call = grains.get(name);
      const scope = this.scopeOf(minion);
      const value = call ? await this.callPlugin(call, scope) : null;
      if (scope.salt.hostSentTags && /\{[{%#]/.test(str(value)))
        throw new PyError(`The grain "${name}" holds Jinja that may have come from the host.`);
      return value;
    };
    return { ...minion, grains: new GrainsWithPlugins(target, [...grains.keys()], compute) };
  }

  scopeOf(minion: Minion): MinionScope {
    const { grains, pillar, opts } = minion;
    const salt = new SaltFunctions(minion, (name) => {
      const call = this.fromPlugins.functions.get(name);
      return (
        call && new PyFunction(name, (args, keywords) => this.callPlugin({ ...call, args, keywords }, scope))
      );
    });
    const variables = new Map(
      Object.entries<PyValue>({ salt, grains, pillar, opts, saltenv: 'base', ...inventoryVariables(minion) }),
    );
    const scope: MinionScope = { minion, salt, variables };
    return scope;
  }

  callPlugin(call: PluginCall, scope: MinionScope): Promise<PyValue> {
    return callPlugin(call, scope, this.secrets);
  }

  private async evaluate(expression: string, variables: Readonly<Record<string, PyValue>>): Promise<PyValue> {
    const file = this.expressions.get(expression) ?? {
      path: expression,
      text: `{% do results.append(${expression}) %}`,
    };
    this.expressions.set(expression, file);
    const results: PyValue[] = [];
    await this.engineOf(file).environment.render(file, new Map(Object.entries({ ...variables, results })));
    return results[0] ?? null;
  }
}
