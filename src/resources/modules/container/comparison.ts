// Finds the settings in which a container differs from a step.
//
// `inspect` mixes what a container was given with what its image and engine added, and podman leaves some settings out.
// So tssh notes what it gave in a label, the container's record. That shows when a step has dropped a setting.
import { z } from 'zod';
import type { Json } from '../../../input/value.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Changes } from '../../api/verdict.js';
import { keyOf, valueIn } from './arguments.js';
import type { Spec } from './container-arguments.js';
import type { Container } from './containers.js';
import type { Image } from './images.js';
import { SETTINGS, wantedOf, type Setting } from './settings.js';

const LABEL = 'tssh.settings';
const RECORD = z.object({ version: z.literal(1), given: z.record(z.string(), z.array(z.string())) });

/** An item as the record has it, which is never with a secret or the value of a variable. */
function noted(item: string, { isMap }: Setting, host: Host): string {
  if (!isMap && !host.holdsSecret(item)) return item;
  return host.holdsSecret(keyOf(item)) ? '(secret)' : keyOf(item);
}

/** The label that holds the record for a new container. */
export function recordLabel(spec: Spec, host: Host): string {
  const given = Object.entries(SETTINGS)
    .filter(([, { defaults }]) => !defaults)
    .map(([name, setting]) => [name, wantedOf(name, spec).map((item) => noted(item, setting, host))] as const)
    .filter(([, items]) => items.length > 0);
  return `${LABEL}=${JSON.stringify({ version: 1, given: Object.fromEntries(given) })}`;
}

function recordOf({ Name, Config }: Container): Readonly<Record<string, readonly string[]>> {
  const label = Config.Labels[LABEL];
  if (label === undefined) return {};
  try {
    return RECORD.parse(JSON.parse(label)).given;
  } catch {
    throw new HostError(
      `Cannot read the label ${LABEL} of ${Name}. Use a newer tssh, or remove the container.`,
    );
  }
}

const without = (items: readonly string[], others: readonly string[]): string[] => {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
};

const shown = (items: readonly string[]): Json => (items.length > 1 ? [...items].sort() : (items[0] ?? null));

/** An entry for each name. A variable's value is not shown: the old one may be a secret that tssh no longer knows. */
function mapChanges(
  name: string,
  keys: readonly string[],
  found: readonly string[],
  wanted: readonly string[],
): Changes {
  const side = (items: readonly string[], key: string, age: string): Json => {
    const value = valueIn(items, key);
    return value !== null && name === 'environment' ? `(${age} value)` : value;
  };
  return Object.fromEntries(
    keys.map((key) => [`${name}.${key}`, { old: side(found, key, 'old'), new: side(wanted, key, 'new') }]),
  );
}

/** The program and its arguments. podman 4 gives the entry point as one text, which cannot be split again. */
function commandChanges({ entrypoint, command = [] }: Spec, { Config }: Container, image?: Image): Changes {
  const first = entrypoint ?? image?.Config.Entrypoint ?? [];
  const wanted = [...first, ...(command.length > 0 || entrypoint ? command : (image?.Config.Cmd ?? []))];
  const foundFirst =
    Config.Entrypoint === first.join(' ') ? first : [Config.Entrypoint].flat().filter(Boolean);
  const found = [...foundFirst, ...Config.Cmd];
  return JSON.stringify(found) === JSON.stringify(wanted) ? {} : { command: { old: found, new: wanted } };
}

/** `image` is the one that the container was made from, which gave it its defaults. */
export function settingChanges(
  spec: Spec,
  container: Container,
  image: Image | undefined,
  host: Host,
): Changes {
  const record = recordOf(container);
  const changes = { ...commandChanges(spec, container, image) };
  for (const [name, setting] of Object.entries(SETTINGS)) {
    const wanted = wantedOf(name, spec);
    const found = setting.found(container, wanted);
    const recorded = record[name] ?? [];
    const had = setting.defaults ? without(found, setting.defaults(image)) : recorded;
    const missing = without(wanted, [...found, ...recorded]);
    const dropped = without(had, [...wanted, ...wanted.map((item) => noted(item, setting, host))]);
    if (missing.length + dropped.length === 0) continue;
    const old = had.length > 0 ? had : found;
    Object.assign(
      changes,
      setting.isMap
        ? mapChanges(name, [...missing.map(keyOf), ...dropped], found, wanted)
        : { [name]: { old: shown(old), new: shown(wanted) } },
    );
  }
  return changes;
}
