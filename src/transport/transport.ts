import type { Readable, Writable } from 'node:stream';
import type { OperatorPrompts } from './operator.js';

export type TransportName = 'ssh2' | 'openssh' | 'local';

/** Text, or a secret that is fetched when it is read. */
export type Password = string | { readonly text: string };

export const textOf = (password: Password | undefined): string | undefined =>
  typeof password === 'object' ? password.text : password;

/** What the SSH configuration says that the inventory has no setting for. Paths are absolute. */
export interface SshOptions {
  /** The name under which ssh finds the host, and the options that make it read the same files. */
  readonly alias: string;
  readonly options: readonly string[];
  readonly hostKeyAlias?: string;
  readonly identityFiles?: readonly string[];
  readonly identitiesOnly?: boolean;
  readonly certificateFiles?: readonly string[];
  /** Empty for no agent. */
  readonly agentSocket?: string;
  /** Where ForwardAgent names another agent than that. */
  readonly forwardedSocket?: string;
  readonly knownHostsFiles?: readonly string[];
  readonly globalKnownHostsFiles?: readonly string[];
  readonly hashKnownHosts?: boolean;
  readonly family?: 4 | 6;
  readonly batchMode?: boolean;
  readonly gssapi?: boolean;
  /** A keyword that is set, and that only ssh can act on. */
  readonly beyondSsh2?: string;
}

/** Where and how to log in. What is absent falls back to what OpenSSH would use. */
export interface Login {
  /** The inventory name, for messages. */
  readonly name: string;
  readonly host: string;
  readonly port?: number;
  readonly user?: string;
  /** An absolute path. */
  readonly identityFile?: string;
  readonly password?: Password;
  /** An absolute path. */
  readonly knownHosts?: string;
  /** About an unknown key, `strict` asks the operator if there is one. `listed-only` does not. */
  readonly hostKeyCheck: 'strict' | 'listed-only' | 'accept-new';
  /** Bounds everything up to a running command. */
  readonly connectTimeoutMs: number;
  /** A peer that stays silent for this long is given up. */
  readonly silenceTimeoutMs: number;
  /** Chosen by what the host needs, if absent. */
  readonly transport?: TransportName;
  readonly forwardAgent?: boolean;
  /** The last jump host on the way. */
  readonly via?: Login;
  /** Shell text that carries the connection. Never with `via`. */
  readonly proxyCommand?: string;
  readonly ssh?: SshOptions;
  /** Absent where nobody can be asked. */
  readonly operator?: OperatorPrompts;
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
  /** Ends what channels share, such as connections to jump hosts. */
  close(): Promise<void>;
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
  | 'ssh-config-unusable'
  | 'ssh-missing'
  | 'jump-failed'
  | 'proxy-failed'
  | 'sudo-refused'
  | 'shell-failed'
  | 'connection-lost';

/** The host can't be reached or won't let us in. The message says what to do about it. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
  /** What was open has ended, and a new login might go on. */
  readonly isLoss: boolean;
  /** No wait mends it, or another try would do harm. */
  readonly isFinal: boolean;

  constructor(
    readonly code: ConnectionErrorCode,
    message: string,
  ) {
    super(message);
    this.isLoss = code === 'connection-lost';
    this.isFinal = code.startsWith('host-key');
  }
}
