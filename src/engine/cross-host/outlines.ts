import type { Compiler } from '../../compile/index.js';
import { outlineOf, type Outline } from '../../compile/link/outline.js';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import type { Facts } from '../../platform/api/facts.js';
import { readerFor } from '../access/reader.js';
import { visitHosts, type FleetOptions } from '../fleet/visit-hosts.js';
import type { OutlineSource } from './schedule.js';

/**
 * Outlines hosts' plans without connecting where their facts don't matter. With `login`, it logs in to the other hosts,
 * and only reads.
 */
export const outlineSource =
  (
    compiler: Compiler,
    inventory: Inventory,
    login?: Pick<FleetOptions, 'parallel' | 'stop' | 'abandon'>,
  ): OutlineSource =>
  async (names) => {
    const outlines = new Map<string, Outline>();
    const needFacts: InventoryHost[] = [];
    for (const host of names.flatMap((name) => inventory.hosts.get(name) ?? [])) {
      const outline = await compiler.outline(host);
      if (outline) outlines.set(host.name, outline);
      else needFacts.push(host);
    }
    if (!login || needFacts.length === 0) return outlines;
    const { parallel, stop, abandon } = login;
    await visitHosts(
      needFacts,
      { targets: [], parallel, stop, abandon },
      {
        async work(host, session) {
          const compiled = await compiler.compile(host, session.facts, readerFor(session));
          if (compiled.ok) outlines.set(host.name, outlineOf(compiled.plan, compiled.states));
          return { status: 'ok', error: null };
        },
        // A host that fails here fails again in the run, which reports it.
        finished: () => undefined,
      },
    );
    return outlines;
  };

/** Outlines hosts' plans as if each host had these facts. It connects to nothing. */
export const outlinesFromFacts =
  (compiler: Compiler, inventory: Inventory, facts: Facts): OutlineSource =>
  async (names) => {
    const outlines = new Map<string, Outline>();
    for (const host of names.flatMap((name) => inventory.hosts.get(name) ?? [])) {
      const compiled = await compiler.compile(host, { id: host.name, ...facts });
      if (compiled.ok) outlines.set(host.name, outlineOf(compiled.plan, compiled.states));
    }
    return outlines;
  };
