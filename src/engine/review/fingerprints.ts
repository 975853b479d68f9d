import { createHmac } from 'node:crypto';
import type { Step } from '../../compile/model/plan.js';
import { routeOf, type InventoryHost } from '../../inventory/host.js';
import type { Inventory } from '../../inventory/index.js';
import type { Content } from '../../platform/api/content.js';
import { pathsOf, type Operation } from '../../platform/api/operation.js';
import { HostError } from '../../platform/api/probe.js';
import type { Change } from '../../resources/api/verdict.js';
import type { Login } from '../../transport/transport.js';

/** 132 bits. */
const LENGTH = 22;

/** One thing that a change does. */
export interface Part {
  readonly fingerprint: string;
  readonly isCommand?: boolean;
  readonly paths?: readonly string[];
}

/**
 * Makes the fingerprints of one plan. They are keyed with its salt, so that two plans, or a plan and a table of
 * hashes, can't be matched to learn a secret.
 */
export class Fingerprints {
  constructor(
    private readonly salt: string,
    private readonly inventory: Inventory,
  ) {}

  of(data: unknown): string {
    return createHmac('sha256', this.salt)
      .update(JSON.stringify([data]))
      .digest('base64url')
      .slice(0, LENGTH);
  }

  /** Where a host's name leads, with the SSH configuration and jump hosts. Keys and accounts may differ between CI jobs. */
  async ofAddress(host: InventoryHost): Promise<string> {
    const { login } = await routeOf(host).catch(() => host);
    return this.of(hopsTo(login));
  }

  /** The step as the controller has it, whatever the host is like and wherever the tree is checked out. */
  async ofInputs(step: Step): Promise<string> {
    const { key, name, definition, args, retry, failhard, timeoutMs, revertMs, runOnce } = step;
    const delegate = this.inventory.hosts.get(step.delegate ?? '');
    // The arguments of a step that waits for an output are not prepared yet.
    const things = step.outputs ? [] : (definition.owns?.(args) ?? []);
    const unordered = [
      ...(step.inputs?.() ?? []),
      ...things.map((each) => [each.kind, each.key, each.wants]),
    ];
    return this.of([
      [key, name, retry, failhard, timeoutMs, revertMs, runOnce],
      Object.entries(step.requisites)
        .filter(([, keys]) => keys.length > 0)
        .sort(),
      step.waits?.map(({ kind, hosts, steps }) => [kind, hosts, steps]),
      delegate && (await this.ofAddress(delegate)),
      (await Promise.all(unordered.map(async (each) => this.of(await asData(each))))).sort(),
    ]);
  }

  /**
   * The operations and the old and new values of a change. A later change is approved if all its parts are among
   * these, so it may do less. A refresh of the package lists is no part: whether one is due depends on the clock.
   */
  async ofChange({ operations, later = [], changes, onlyLooks }: Change): Promise<Part[]> {
    if (onlyLooks) return [];
    const counted = [...operations, ...later].filter((each) => !isRefresh(each));
    const moves = Object.entries(changes).filter(([what]) => what !== 'diff');
    if (operations.length > 0 && counted.length + moves.length === 0) return [];
    const ofOperation = async (operation: Operation): Promise<Part> => ({
      fingerprint: this.of(await asData(essenceOf(operation))),
      ...(operation.kind === 'run' ? { isCommand: true } : { paths: pathsOf(operation) }),
    });
    return [
      ...['a change', ...moves].map((each) => ({ fingerprint: this.of(each) })),
      ...(await Promise.all(counted.map(ofOperation))),
    ];
  }
}

export const isRefresh = (operation: Operation): boolean =>
  operation.kind === 'run' && operation.milestone !== undefined;

const hopsTo = ({ transport, host, port = 22, via }: Login): unknown[] =>
  transport === 'local' ? ['local'] : [...(via ? hopsTo(via) : []), [host, port]];

/** An operation without what a dry run can't foresee: inodes, temporary names, and the group that a new file inherits. */
function essenceOf(operation: Operation): object {
  if (operation.varies) return { kind: operation.kind };
  if (operation.kind === 'run') return operation;
  const unforeseen = operation.kind === 'write' && { uid: undefined, gid: undefined, inPlace: undefined };
  return { ...operation, staging: undefined, identity: undefined, ...unforeseen };
}

const isContent = (value: object): value is Content =>
  'sha256' in value && typeof value.sha256 === 'function';

/** Plain data for a value, with the hash in the place of each Content. */
async function asData(value: unknown): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Array.isArray(value)) return Promise.all(value.map(asData));
  if (!isContent(value)) return asData(Object.entries(value).filter(([, item]) => item !== undefined));
  // The step meets the same error when it sends the content, and reports it then.
  return value.sha256().catch((error: unknown) => {
    if (error instanceof HostError) return null;
    throw error;
  });
}
