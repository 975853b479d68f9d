import type { Readable, Writable } from 'node:stream';

/** Where and how to log in. What is absent falls back to what OpenSSH would use. */
export interface Login {
  /** The inventory name, for messages. */
  readonly name: string;
  readonly host: string;
  readonly port?: number;
  readonly user?: string;
  /** An absolute path. */
  readonly identityFile?: string;
  readonly password?: string;
  /** An absolute path. */
  readonly knownHosts?: string;
  readonly hostKeyCheck: 'strict' | 'accept-new';
  /** Bounds everything up to a running command. */
  readonly connectTimeoutMs: number;
  /** A peer that stays silent for this long is given up. */
  readonly silenceTimeoutMs: number;
}

export interface ChannelEnd {
  /** Null when the command was killed or the connection was lost. */
  readonly exitCode: number | null;
  /** Set when the connection ended first. */
  readonly error?: ConnectionError;
}

/** One running command on one connection. The caller must keep reading both output streams. */
export interface Channel {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles once, after the last output has been delivered, and never rejects. */
  readonly ended: Promise<ChannelEnd>;
  /** Ends the connection promptly, even if the peer is silent. May be called more than once. */
  close(): Promise<void>;
}

/** Gives a byte stream to a command on a host, and no more. One transport serves one run. */
export interface Transport {
  /** Rejects with a ConnectionError, or with the signal's reason. */
  open(login: Login, command: string, signal?: AbortSignal): Promise<Channel>;
}

export type ConnectionErrorCode =
  | 'name-not-found'
  | 'connection-refused'
  | 'network-unreachable'
  | 'connect-timeout'
  | 'handshake-failed'
  | 'host-key-unknown'
  | 'host-key-changed'
  | 'host-key-revoked'
  | 'known-hosts-unusable'
  | 'identity-unusable'
  | 'login-refused'
  | 'sudo-refused'
  | 'shell-failed'
  | 'connection-lost';

/** The host can't be reached or won't let us in. The message says what to do about it. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
  /** What was open has ended, and a new login might go on. */
  readonly isLoss: boolean;

  constructor(
    readonly code: ConnectionErrorCode,
    message: string,
  ) {
    super(message);
    this.isLoss = code === 'connection-lost';
  }
}
