// Calls the functions, grains and pillars that plugins supply in place of a tree's Python modules.
import { z } from 'zod';
import type { Json } from '../../input/value.js';
import {
  after,
  PyDict,
  PyError,
  pyFromJson,
  pyToJson,
  type Awaitable,
  type Keywords,
  type PyValue,
} from '../../python/index.js';
import { traverse } from '../../salt/dicts.js';
import type { SaltFunctions } from '../../salt/functions/index.js';
import { Grains, inventoryGrains } from '../../salt/grains/grains.js';
import { AsksHost, NeedsFacts, type KnownHost, type Minion } from '../../salt/minion.js';
import type { PluginFunction, PluginMinion, SaltPlugin } from '../../salt/setup.js';
import type { Masker } from '../../secrets/index.js';
import { followSecrets } from '../jinja/evaluate/follow-secrets.js';

export interface PluginCall {
  readonly plugin: SaltPlugin;
  readonly body: PluginFunction;
  readonly args?: readonly PyValue[];
  readonly keywords?: Keywords;
}

const RESULT = z.json().optional();

/** Throws a PyError with the plugin's line if the plugin throws. */
export async function callPlugin(
  { plugin, body, args = [], keywords = new Map() }: PluginCall,
  { minion, salt }: { minion: Minion; salt: SaltFunctions },
  secrets: Masker | undefined,
): Promise<PyValue> {
  // The check before connecting is offline, and a plugin may then give another answer than it will in the run.
  if (!minion.facts) throw new NeedsFacts();
  const inputs: PyValue[] = [];
  const toPlugin = (value: PyValue): Json => {
    const json = pyToJson(value);
    inputs.push(pyFromJson(json));
    return json;
  };
  // These say that there is no answer yet, not that a function failed, so a plugin's `catch` must not hide them.
  const interruptions: unknown[] = [];
  const given: PluginMinion = {
    id: minion.host.name,
    kwargs: Object.fromEntries([...keywords].map(([key, value]) => [key, toPlugin(value)])),
    offline: minion.setup.isOffline === true || !minion.fleetFacts?.read,
    async salt(name, positional = [], named = {}) {
      if (!(positional instanceof Array))
        throw new Error('salt() takes a name, a list of arguments and a map of keywords');
      const byName = new Map(Object.entries(named).map(([key, value]) => [key, pyFromJson(value)]));
      try {
        const at = { file: plugin.name, line: 1 };
        return toPlugin(await salt.run(name, positional.map(pyFromJson), byName, at));
      } catch (error) {
        if (error instanceof PyError && !(error instanceof AsksHost))
          throw new Error(error.message, { cause: error });
        interruptions.push(error);
        throw error;
      }
    },
  };
  const values = args.map(toPlugin);
  let outcome: PyValue | PyError;
  try {
    const { data = null, success } = RESULT.safeParse(await body(given, ...values));
    if (!success) throw new Error('it must return text, a number, a boolean, null, a list or a map');
    outcome = pyFromJson(data);
  } catch (error) {
    outcome = new PyError(plugin.describeError(error));
  }
  if (interruptions.length > 0) throw interruptions[0];
  if (outcome instanceof PyError) throw outcome;
  return followSecrets(secrets, inputs, outcome);
}

/** A host's grains with those of plugins, which override facts but not the inventory. Each is computed on first use. */
export class GrainsWithPlugins extends Grains {
  private readonly computed = new Map<string, Promise<PyValue>>();
  private readonly names: readonly string[];

  constructor(
    target: KnownHost,
    names: readonly string[],
    private readonly compute: (name: string) => Promise<PyValue>,
  ) {
    super(target);
    const written = inventoryGrains(target.host);
    this.names = names.filter((name) => !written.has(name));
  }

  override find(path: readonly string[]): Awaitable<PyValue | undefined> {
    const [name = '', ...inner] = path;
    if (!this.names.includes(name)) return super.find(path);
    return this.grain(name).then((value) => (value === null ? super.find(path) : traverse(value, inner)));
  }

  override resolve(): Awaitable<PyDict> {
    return after(super.resolve(), async (known) => {
      const all = new PyDict(known);
      for (const name of this.names) {
        const value = await this.grain(name);
        if (value !== null) all.set(name, value);
      }
      return all;
    });
  }

  private grain(name: string): Promise<PyValue> {
    const value = this.computed.get(name) ?? this.compute(name);
    this.computed.set(name, value);
    return value;
  }
}
