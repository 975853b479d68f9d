import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Changes } from '../../api/verdict.js';
import { joined, NO_EDIT, outputOf, type Edit, type Firewall } from './firewall.js';
import { loadAtBoot, TABLE_FILE, writing } from './nftables-boot.js';
import { DELETE_TABLE, HEADER, tableIn, tableText, type Table } from './nftables-table.js';
import { textOf, trafficOf, type Rule } from './rules.js';

const LOAD = ['nft', '-f', '-'];

const has = (table: Table | undefined, rule: Rule): boolean =>
  table?.rules.some((each) => textOf(each) === textOf(rule)) ?? false;

const actionIn = (table: Table | undefined, rule: Rule): string | null =>
  table?.rules.find((each) => trafficOf(each) === trafficOf(rule))?.action ?? null;

/** tssh's own table. `isInUse` says that it filters packets, now or after the next boot. */
export async function readNftables(host: Host): Promise<Firewall & { readonly isInUse: boolean }> {
  const [bytes, listed, hasNft] = await Promise.all([
    host.read(TABLE_FILE),
    host.query(['nft', 'list', 'table', 'inet', 'tssh']),
    host.hasProgram('nft'),
  ]);
  const text = bytes && new TextDecoder().decode(bytes);
  if (text !== null && !text.startsWith(HEADER))
    throw new HostError(
      `${TABLE_FILE} was not written by this version of tssh. Upgrade tssh, or move the file away.`,
    );
  const stored = text === null ? undefined : tableIn(text);
  const live = listed.exitCode === 0 ? tableIn(listed.stdout) : undefined;
  const saved: Table = stored ?? { incoming: 'allow', rules: [] };
  const isInUse = [stored, live].some((table) => table && table.incoming !== 'disabled');

  /** Loads the table if the step has `changes`. nft judges it before it is saved. */
  async function become(table: Table, changes: Changes): Promise<Edit> {
    if (!hasNft)
      throw new HostError(
        'Neither ufw nor firewalld is active, and the host has no "nft". Install the package nftables in an earlier step.',
      );
    const stdin = tableText(table);
    const undo = { command: LOAD, stdin: DELETE_TABLE + listed.stdout };
    const load: RunCommand = {
      kind: 'run',
      command: LOAD,
      stdin,
      undo,
      label: 'nft: load the table inet tssh',
    };
    const [boot, save] = await Promise.all([
      loadAtBoot(host),
      writing(host, TABLE_FILE, stdin, 0o600),
      // Tells a missing table from a kernel or a container that allows no firewall.
      live ?? outputOf(host, 'nft', 'list', 'tables'),
    ]);
    return joined(
      Object.keys(changes).length === 0 ? NO_EDIT : { changes, operations: [load, ...save] },
      boot,
    );
  }

  function incomingChange(incoming: Table['incoming']): Changes {
    const old = [live, stored]
      .map((table) => table?.incoming ?? 'disabled')
      .find((each) => each !== incoming);
    return old === undefined ? {} : { incoming: { old, new: incoming } };
  }

  return {
    name: saved.incoming === 'disabled' ? 'nftables (disabled)' : 'nftables',
    isInUse,
    add(rules) {
      const missing = rules.filter((rule) => !has(saved, rule) || !has(live, rule));
      const replaced = new Set(missing.map(trafficOf));
      const changes = missing.map((rule): [string, Changes] => [
        trafficOf(rule),
        { old: actionIn(has(live, rule) ? saved : live, rule), new: rule.action },
      ]);
      const kept = saved.rules.filter((rule) => !replaced.has(trafficOf(rule)));
      return become({ ...saved, rules: [...kept, ...missing] }, Object.fromEntries(changes));
    },
    async remove(rules) {
      const found = rules.filter((rule) => has(saved, rule) || has(live, rule));
      if (found.length === 0) return NO_EDIT;
      const gone = new Set(found.map(textOf));
      return become(
        { ...saved, rules: saved.rules.filter((rule) => !gone.has(textOf(rule))) },
        Object.fromEntries(found.map((rule) => [trafficOf(rule), { old: rule.action, new: null }])),
      );
    },
    enable(incoming) {
      const isAltered = live?.isAltered || stored?.isAltered || live?.rules.some((rule) => !has(saved, rule));
      return become(
        { ...saved, incoming },
        { ...incomingChange(incoming), ...(isAltered && { table: { old: 'altered', new: 'as saved' } }) },
      );
    },
    disable: async () =>
      isInUse ? become({ ...saved, incoming: 'disabled' }, incomingChange('disabled')) : NO_EDIT,
  };
}
