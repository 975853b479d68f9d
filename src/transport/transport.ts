import type { Readable, Writable } from 'node:stream';
import type { AllowedAlgorithms } from './algorithms.js';
import type { OperatorPrompts } from './operator.js';

export type TransportName = 'ssh2' | 'openssh' | 'local';

/** Text, or a secret that is fetched when it is read. */
export type Password = string | { readonly text: string };

export const textOf = (password: Password | undefined): string | undefined =>
  typeof password === 'object' ? password.text : password;

/** What the SSH configuration says that the inventory has no setting for. Paths are absolute. */
export interface SshOptions {
  /** The host name to pass to ssh. `options` are the arguments that select the configuration files. */
  readonly alias: string;
  readonly options: readonly string[];
  /** Further options for the ssh program, each as `Keyword=value`. */
  readonly givenOptions?: readonly string[];
  readonly hostKeyAlias?: string;
  readonly identityFiles?: readonly string[];
  readonly identitiesOnly?: boolean;
  readonly certificateFiles?: readonly string[];
  /** The SSH agent's socket. Empty text means no agent. */
  readonly agentSocket?: string;
  /** The socket to forward, if ForwardAgent names one other than `agentSocket`. */
  readonly forwardedSocket?: string;
  readonly knownHostsFiles?: readonly string[];
  readonly globalKnownHostsFiles?: readonly string[];
  readonly hashKnownHosts?: boolean;
  readonly family?: 4 | 6;
  readonly batchMode?: boolean;
  readonly gssapi?: boolean;
  readonly algorithms?: AllowedAlgorithms;
  /** `PubkeyAuthentication no`. */
  readonly offersNoKeys?: boolean;
  /** A keyword of the configuration that only the ssh program supports, if one is set. */
  readonly beyondSsh2?: string;
}

/** Where and how to log in. What is absent falls back to what OpenSSH would use. */
export interface Login {
  /** The inventory name, for messages. */
  readonly name: string;
  readonly host: string;
  readonly port?: number;
  /** The port under which known_hosts lists the server, if it has moved from there during this run. */
  readonly knownAtPort?: number;
  readonly user?: string;
  /** An absolute path. */
  readonly identityFile?: string;
  readonly password?: Password;
  /** An absolute path. */
  readonly knownHosts?: string;
  /**
   * What to do with an unknown host key. `strict` asks the operator if it can, and `listed-only` never asks.
   */
  readonly hostKeyCheck: 'strict' | 'listed-only' | 'accept-new';
  /** The time allowed from connecting until the command has started. */
  readonly connectTimeoutMs: number;
  /** The connection counts as lost if the server sends nothing for this long. */
  readonly silenceTimeoutMs: number;
  /** If absent, `createChooser` picks the transport. */
  readonly transport?: TransportName;
  readonly forwardAgent?: boolean;
  /** The last jump host on the way. */
  readonly via?: Login;
  /** A ProxyCommand that carries the connection. It is never set together with `via`. */
  readonly proxyCommand?: string;
  readonly ssh?: SshOptions;
  /** Asks the operator for passwords and confirmations. It is absent if there is no terminal. */
  readonly operator?: OperatorPrompts;
}

export interface ChannelEnd {
  /** Null when the command was killed or the connection was lost. */
  readonly exitCode: number | null;
  /** Set if the connection ended before the command did. */
  readonly error?: ConnectionError;
}

/** Whom an SSH server let in, and the SHA256 fingerprints of the keys that it accepted. A password leaves none. */
export interface LoginProof {
  readonly user: string;
  readonly keys: readonly string[];
}

/** One running command on one connection. The caller must keep reading both output streams. */
export interface Channel {
  /** Absent for a local shell. */
  readonly login?: LoginProof;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles once, after the last output has been delivered, and never rejects. */
  readonly ended: Promise<ChannelEnd>;
  /** Ends the connection promptly, even if the peer is silent. May be called more than once. */
  close(): Promise<void>;
}

/** Starts a command on a host and gives access to its streams. One transport serves one run. */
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

/** The host cannot be reached, or refuses the login. The message says what to do about it. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
  /** An established connection was lost, so reconnecting may help. */
  readonly isLoss: boolean;
  /** Retrying cannot help, or would do harm. */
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
