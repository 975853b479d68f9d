import { connect, type Socket } from 'node:net';
import ssh2, { type Client, type ClientErrorExtensions, type ConnectConfig } from 'ssh2';
import { describeEndpoint, type Endpoint } from '../endpoint.js';
import { systemCode } from '../../input/system-error.js';
import { ConnectionError } from '../transport.js';
import { Tunnel, type OpenTunnel } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { failureAtStage, NOT_ALLOWED, NotAllowed, seconds, type Stage } from '../failures.js';
import { skipNeedlessExchanges } from './shortcuts.js';

/** The time allowed for each address of a name. Node's default of 250 ms is too short for a distant host. */
const ADDRESS_TIMEOUT_MS = 2000;
const PINGS_BEFORE_GIVING_UP = 4;

/** An ssh2 client on a socket that tssh owns, because ssh2 cannot close a connection whose peer is silent. */
export class Ssh2Connection {
  readonly client: Client = new ssh2.Client();
  readonly closed: Promise<void>;
  /** The server's line `SSH-2.0-...`, once it has come. */
  banner = '';
  readonly #socket: Socket | Tunnel;
  readonly #ending = new AbortController();
  #stage: Stage = 'connect';

  constructor(
    readonly endpoint: Endpoint,
    openTunnel?: OpenTunnel,
    family?: 4 | 6,
    early?: Socket,
  ) {
    this.#socket = openTunnel
      ? new Tunnel(openTunnel(endpoint))
      : (early ??
        connect({
          ...endpoint,
          family,
          noDelay: true,
          autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
        }));
    if (!this.#socket.connecting) this.#stage = 'banner';
    this.closed = new Promise((resolve) => this.#socket.once('close', () => resolve()));
    this.#socket.once('connect', () => (this.#stage = 'banner'));
    this.client
      .once('handshake', () => (this.#stage = 'login'))
      .once('ready', () => (this.#stage = 'command'))
      .on('close', () => this.#broke(new Error('closed by the other side')))
      .on('error', (error: Error & ClientErrorExtensions) => {
        // After an agent's failure ssh2 goes on to the next key.
        if (error.level !== 'agent') this.#broke(error);
      });
  }

  get stage(): Stage {
    return this.#stage;
  }

  /** Why the connection ended, once it has. */
  get failure(): unknown {
    return this.#ending.signal.reason as unknown;
  }

  /** Resolves when logged in. */
  logIn(config: ConnectConfig, silenceTimeoutMs: number): Promise<void> {
    const ready = new Promise<void>((resolve) => this.client.once('ready', () => resolve()));
    this.client.once('ready', () => this.#endOnSilence(silenceTimeoutMs));
    this.client.connect({
      ...config,
      sock: this.#socket,
      readyTimeout: 0,
      keepaliveInterval: silenceTimeoutMs / PINGS_BEFORE_GIVING_UP,
      keepaliveCountMax: Infinity,
    });
    skipNeedlessExchanges(this.client);
    this.#awaitBanner();
    return this.whileOpen(ready);
  }

  /** Rejects with the connection's failure if that comes first. */
  whileOpen<T>(work: Promise<T>): Promise<T> {
    return untilAborted(work, this.#ending.signal);
  }

  /** Closes the connection. If it is called more than once, `failure` keeps the first reason. */
  end(reason: unknown): void {
    this.#ending.abort(reason);
    if (this.#stage === 'command') this.client.end();
    this.#socket.destroy();
  }

  #broke(error: Error): void {
    // A busy server may accept and reset before `connect` is emitted. Count that as a hang-up before the
    // banner.
    if (this.#stage === 'connect' && systemCode(error) === 'ECONNRESET') this.#stage = 'banner';
    this.end(error instanceof ConnectionError ? error : failureAtStage(this.endpoint, this.#stage, error));
  }

  #awaitBanner(): void {
    const listen = (chunk: Buffer): void => {
      if (String(chunk).trim() === NOT_ALLOWED) this.end(new NotAllowed(this.endpoint));
      if (!chunk.includes('SSH-')) return;
      this.#socket.off('data', listen);
      this.banner = /SSH-.*/.exec(String(chunk))?.[0] ?? '';
      this.#stage = 'key-exchange';
    };
    this.#socket.on('data', listen);
  }

  /**
   * Ends the connection if nothing arrives for `timeoutMs`. Any byte counts, whereas ssh2 counts only replies
   * to its keepalives, which queue behind a slow upload. It counts timer ticks rather than elapsed time, so
   * that a blocked event loop is not mistaken for a silent peer.
   */
  #endOnSilence(timeoutMs: number): void {
    let bytesRead = this.#socket.bytesRead;
    let silentTicks = 0;
    const timer = setInterval(() => {
      silentTicks = this.#socket.bytesRead === bytesRead ? silentTicks + 1 : 0;
      bytesRead = this.#socket.bytesRead;
      if (silentTicks < PINGS_BEFORE_GIVING_UP) return;
      const message = `${describeEndpoint(this.endpoint)} has been silent for ${seconds(timeoutMs)}.`;
      this.end(
        new ConnectionError('connection-lost', `${message} Check the host, and the network on the way.`),
      );
    }, timeoutMs / PINGS_BEFORE_GIVING_UP);
    void this.closed.then(() => clearInterval(timer));
  }
}
