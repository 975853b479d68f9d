// The only use of ssh2's private protocol object. test/transport/ssh2/login.lab.test.ts fails if that changes.
import type { Client, ParsedKey } from 'ssh2';

interface Protocol {
  /** Without `sign`, it only asks whether the server would accept the key. */
  authPK: (user: string, key: ParsedKey, algorithm?: string, sign?: unknown) => void;
  requestFailure(): void;
  /** Set during a key exchange. */
  readonly _kexinit?: unknown;
  readonly _cipher: { encrypt(packet: Buffer): void };
  readonly _packetRW: {
    write: { allocStart: number; alloc(bytes: number): Buffer; finalize(packet: Buffer): Buffer };
  };
  readonly _handlers: {
    USERAUTH_PK_OK(protocol: Protocol): void;
    GLOBAL_REQUEST(protocol: Protocol, name: string, wantsReply: boolean): void;
  };
}

/** Leaves out two exchanges that ssh2 has no option for. Call it straight after `client.connect`. */
export function skipNeedlessExchanges(client: Client): void {
  const protocol = (client as unknown as { _protocol: Protocol })._protocol;
  const { _handlers: handlers } = protocol;

  // Signing at once saves a round trip (RFC 4252, section 7), and a refusal counts once toward MaxAuthTries either
  // way. An agent's key or an encrypted one is still offered first, because signing with it may prompt the operator.
  const authPK = protocol.authPK.bind(protocol);
  protocol.authPK = (user, key, algorithm, sign) => {
    if (!sign && key.isPrivateKey()) handlers.USERAUTH_PK_OK(protocol);
    else authPK(user, key, algorithm, sign);
  };

  // ssh2 makes OpenSSH sign with each host key that it announces, and verifies them all. tssh has no use for those keys.
  handlers.GLOBAL_REQUEST = (_protocol, _name, wantsReply) => {
    if (wantsReply) protocol.requestFailure();
    else acknowledge(protocol);
  };
}

/** SSH_MSG_IGNORE with an empty string (RFC 4253, section 11.2). */
const IGNORE = [2, 0, 0, 0, 0];

/**
 * Sends a packet only for the TCP acknowledgement that it carries. sshd holds back the channel's confirmation until its
 * last packet is acknowledged (Nagle's algorithm), and Linux delays an acknowledgement without data by 40 ms.
 */
function acknowledge({ _kexinit: exchange, _cipher: cipher, _packetRW: { write } }: Protocol): void {
  if (exchange !== undefined) return;
  const packet = write.alloc(IGNORE.length);
  packet.set(IGNORE, write.allocStart);
  cipher.encrypt(write.finalize(packet));
}
