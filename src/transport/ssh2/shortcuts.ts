// The only use of ssh2's private protocol object. test/transport/ssh2/login.lab.test.ts fails if that changes.
import type { Client, ParsedKey } from 'ssh2';

interface Protocol {
  /** Without `sign`, it only asks whether the server would accept the key. */
  authPK: (user: string, key: ParsedKey, algorithm?: string, sign?: unknown) => void;
  requestFailure(): void;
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
  };
}
