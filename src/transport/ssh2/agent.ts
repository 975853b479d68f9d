import type { Socket } from 'node:net';
import ssh2, {
  type BaseAgent,
  type GetStreamCallback,
  type IdentityCallback,
  type ParsedKey,
  type SignCallback,
  type SigningRequestOptions,
} from 'ssh2';

const LISTING_TIMEOUT_MS = 5000;

export interface AgentKey {
  readonly key: ParsedKey;
  /** An agent that offers only this key, so that the caller controls the order in which keys are tried. */
  readonly agent: BaseAgent;
}

interface AgentListing {
  readonly keys: readonly AgentKey[];
  readonly problem?: string;
}

export class Agent extends ssh2.OpenSSHAgent {
  /** Unrefs the socket, so that an agent that never answers does not keep the process alive. */
  override getStream(callback: GetStreamCallback): void {
    super.getStream((error, stream) => {
      (stream as Socket | undefined)?.unref();
      callback(error, stream);
    });
  }
}

class OneKeyAgent extends Agent {
  constructor(
    socketPath: string,
    private readonly key: ParsedKey,
  ) {
    super(socketPath);
  }

  override getIdentities(callback: IdentityCallback<ParsedKey>): void {
    callback(undefined, [this.key]);
  }
}

/**
 * Presents an encrypted key file to ssh2 as an agent. That way the passphrase is asked for only after the
 * server has accepted the public key.
 */
export class LockedKeyAgent extends ssh2.BaseAgent<ParsedKey> {
  constructor(
    private readonly publicHalf: ParsedKey | undefined,
    private readonly unlock: () => Promise<ParsedKey | undefined>,
  ) {
    super();
  }

  getIdentities(callback: IdentityCallback<ParsedKey>): void {
    Promise.resolve(this.publicHalf ?? this.unlock()).then(
      (key) => callback(undefined, key ? [key] : []),
      callback,
    );
  }

  sign(
    _key: ParsedKey,
    data: Buffer,
    ...rest: [SigningRequestOptions, SignCallback?] | [SignCallback]
  ): void {
    // ssh2 always passes both the options and the callback.
    const [{ hash }, callback] = rest as [SigningRequestOptions, SignCallback];
    this.unlock()
      .then((key) =>
        key ? callback(undefined, key.sign(data, hash)) : callback(new Error('The key is locked.')),
      )
      .catch(callback);
  }
}

/** Lists an agent's keys. A broken agent gives no keys and a `problem`, as another way to log in may work. */
export function listAgentKeys(socketPath: string): Promise<AgentListing> {
  if (socketPath === '') return Promise.resolve({ keys: [] });
  return new Promise((resolve) => {
    const silent = { keys: [], problem: `The SSH agent at ${socketPath} does not answer.` };
    const timer = setTimeout(resolve, LISTING_TIMEOUT_MS, silent);
    new Agent(socketPath).getIdentities((error, listed) => {
      clearTimeout(timer);
      const keys = (listed ?? []) as ParsedKey[];
      resolve(
        error ? silent : { keys: keys.map((key) => ({ key, agent: new OneKeyAgent(socketPath, key) })) },
      );
    });
  });
}
