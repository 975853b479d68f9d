// Gives each host its vars, and the settings that Ansible's connection variables stand for.
import { InputError, type Problem } from '../input/problem.js';
import { isList, isMap, type Value, type ValueMap } from '../input/value.js';
import { Secret, type Secrets } from '../secrets/index.js';
import type { Inventory, InventoryHost } from './host.js';
import { LazyMap } from './lazy-map.js';
import type { Layer } from './settings.js';
import { holdsTags, VarTemplate } from './tags.js';
import {
  BrokenVar,
  createVarMaker,
  failuresIn,
  writtenVars,
  type VarRenderer,
  type VarScope,
} from './vars.js';

export type RendererLoader = (language: VarTemplate['language'], scope: VarScope) => Promise<VarRenderer>;

export interface HostVars {
  of(host: string): ValueMap;
  /** Returns the host's final layers, and what else its vars decide. */
  settle(host: string): { layers: readonly Layer[] } & Pick<InventoryHost, 'error' | 'writtenVars'>;
  /** Finds the circles and other mistakes in `!template` and `!append`. Call it once every host is settled. */
  problems(): Problem[];
}

interface Fleet {
  readonly inventory: Inventory;
  readonly layersOf: ReadonlyMap<string, readonly Layer[]>;
  readonly groupsOf: ReadonlyMap<string, readonly string[]>;
  readonly secrets: Secrets;
  readonly warnings: Problem[];
}

export async function openHostVars(
  { inventory, layersOf, groupsOf, secrets, warnings }: Fleet,
  loadRenderer: RendererLoader | undefined,
): Promise<HostVars> {
  const languages = new Set<VarTemplate['language']>();
  let hasAnsible = false;
  for (const layers of layersOf.values()) {
    for (const { hasTags, ansible } of layers) {
      if (hasTags) languages.add(ansible ? 'jinja' : 'handlebars');
      if (ansible) hasAnsible = true;
    }
  }
  // A var that fails throws when it is read, so rendered states must be searched for it as for a secret.
  if (languages.size > 0) secrets.areAny = true;
  const ansible = hasAnsible ? await import('./ansible/connection.js') : undefined;
  const renderers = new Map<string, VarRenderer | undefined>();
  const make = createVarMaker((template, host, name) => {
    const render = renderers.get(template.language);
    if (render) return render(template, host, name);
    throw new InputError('inventory', { message: 'this var cannot be rendered here.', at: template.at });
  });

  const layers = (host: string): readonly Layer[] => layersOf.get(host) ?? [];
  const ansibleOf = (host: string): typeof ansible =>
    layers(host).some((each) => each.ansible) ? ansible : undefined;
  const written = perHost((host) => {
    const vars = writtenVars(layers(host));
    return ansibleOf(host)?.withSecretPasswords(vars, secrets) ?? vars;
  });
  const varsOf = perHost((host) =>
    layers(host).some(({ hasTags }) => hasTags) ? make(host, written(host)) : written(host),
  );
  const visible = perHost((host) => {
    const [vars, hidden = []] = [varsOf(host), ansibleOf(host)?.scriptLoginVars(layers(host))];
    if (hidden.length === 0) return vars;
    const rest = new Map([...written(host)].filter(([name]) => !hidden.includes(name)));
    return new LazyMap(rest, (value, name) => vars.get(name) ?? value);
  });
  /** `ansible-inventory --list` leaves Jinja as it is written, and so does `tssh hosts`. */
  const listed = (host: string): ValueMap =>
    new Map(
      [...visible(host).keys()].map((name) => {
        const isAnsible = layers(host).findLast(({ vars }) => vars?.has(name))?.ansible;
        return [
          name,
          isAnsible ? withVaultHidden(written(host).get(name) ?? []) : (varsOf(host).get(name) ?? []),
        ];
      }),
    );

  const scope = {
    inventory,
    varsOf,
    groupsOf: (host: string) => groupsOf.get(host) ?? [],
    hostNames: [...layersOf.keys()],
  };
  for (const language of languages) renderers.set(language, await loadRenderer?.(language, scope));

  return {
    of: visible,
    settle(host) {
      const settled = ansibleOf(host)?.withConnection(host, layers(host), (name) => varsOf(host).get(name));
      if (!settled) return { layers: layers(host) };
      // Thousands of hosts may have the same mistake, so only its first place is reported.
      for (const warning of settled.warnings)
        if (!warnings.some(({ message }) => message === warning.message)) warnings.push(warning);
      const error = settled.problems.length > 0 ? new InputError('inventory', settled.problems) : undefined;
      return { layers: settled.layers, error, writtenVars: () => listed(host) };
    },
    problems() {
      // Rendering for every host would slow a run on one of thousands. A host that adds no tags of its own is skipped.
      const seen = new Set<string>();
      const numbers = new Map<Layer, number>();
      for (const host of languages.has('handlebars') ? layersOf.keys() : []) {
        const tagged = layers(host).filter((layer) => layer.hasTags && !layer.ansible);
        const key = tagged
          .map((layer) => numbers.get(layer) ?? numbers.set(layer, numbers.size).get(layer))
          .join();
        if (key === '' || seen.has(key)) continue;
        seen.add(key);
        const broken = failuresIn(listed(host)).find((error) => error instanceof BrokenVar);
        if (broken) return [...broken.problems];
      }
      return [];
    },
  };
}

function perHost(make: (host: string) => ValueMap): (host: string) => ValueMap {
  const known = new Map<string, ValueMap>();
  return (host) => {
    let vars = known.get(host);
    if (!vars) known.set(host, (vars = make(host)));
    return vars;
  };
}

/** Hides the text of the templates that come from an encrypted file. */
function withVaultHidden(value: Value): Value {
  if (!holdsTags(value)) return value;
  if (isList(value)) return value.map(withVaultHidden);
  if (isMap(value)) return new Map([...value].map(([key, item]) => [key, withVaultHidden(item)]));
  return value instanceof VarTemplate && value.source === 'vault' ? new Secret(() => value.text) : value;
}
