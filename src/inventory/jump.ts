import { addressFlaw, userFlaw } from './names.js';

/** One jump host as it is written: `[user@]host[:port]`. */
export interface Hop {
  readonly text: string;
  readonly host: string;
  readonly user?: string;
  readonly port?: number;
}

const HOP = /^(?:ssh:\/\/)?(?:(.+)@)?(?:\[([^\]]+)\]|([^:]+))(?::(\d+))?$/;

/**
 * Parses a `jump` or ProxyJump value into hops, outermost first. `none` has none. Returns undefined if
 * invalid.
 */
export function parseHops(list: string): Hop[] | undefined {
  if (list === 'none') return [];
  const hops = list.split(',').map((text) => parseHop(text.trim()));
  return hops.every((hop) => hop !== undefined) ? hops : undefined;
}

function parseHop(text: string): Hop | undefined {
  const [, user, bracketed, plain, digits] = HOP.exec(text) ?? [];
  const host = bracketed ?? plain;
  const port = digits === undefined ? undefined : Number(digits);
  const isFlawed =
    (user !== undefined && userFlaw(user)) || (port !== undefined && (port < 1 || port > 65_535));
  return host === undefined || addressFlaw(host) || isFlawed ? undefined : { text, host, user, port };
}

/**
 * Returns the hops that lead to the host `name`. A jump host may inherit, from `defaults`, a list that names
 * itself. It then uses only the hops before it, and if it is the first the result is undefined.
 */
export function hopsBefore(name: string, list: string): Hop[] | undefined {
  const hops = parseHops(list) ?? [];
  const own = hops.findIndex(({ host }) => host === name);
  if (own === 0) return undefined;
  return own < 0 ? hops : hops.slice(0, own);
}

/** Returns the hosts on a cycle of jump hosts that starts and ends at `name`, if there is one. */
export function jumpCycle(name: string, jumpOf: (name: string) => string | undefined): string[] | undefined {
  const passed = [name];
  for (let at = name; ;) {
    const next = hopsBefore(at, jumpOf(at) ?? 'none')?.[0]?.host;
    if (next === name) return [...passed, name];
    if (next === undefined || passed.includes(next)) return undefined;
    passed.push((at = next));
  }
}
