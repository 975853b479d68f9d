// Facts about the account that runs tssh on the controller.
import { existsSync } from 'node:fs';
import { homedir, userInfo, type UserInfo } from 'node:os';
import { ConnectionError, type Login } from './transport.js';

let known: Partial<UserInfo<string>> | undefined;

function account(): Partial<UserInfo<string>> {
  try {
    return (known ??= userInfo());
  } catch {
    // A container may run under a user id that has no account.
    return (known = {});
  }
}

export const accountName = (): string | undefined => account().username;

/** The home folder in the account database. ssh uses it for `~`, and ignores HOME. */
export const accountHome = (): string => account().homedir ?? homedir();

export function userOf(login: Login): string {
  const user = login.user ?? accountName();
  if (user !== undefined) return user;
  throw new ConnectionError(
    'login-refused',
    'The local user has no name to log in with. Set user in the inventory.',
  );
}

/** Returns the path of the SSH agent's socket, or empty text if there is no agent. */
export const agentSocketOf = ({ ssh }: Login): string => ssh?.agentSocket ?? process.env.SSH_AUTH_SOCK ?? '';

/** Returns the path of the agent socket to forward, or empty text if none is forwarded. */
export const forwardedSocketOf = (login: Login): string =>
  login.forwardAgent ? (login.ssh?.forwardedSocket ?? agentSocketOf(login)) : '';

/** Whether a Kerberos ticket cache seems to exist. One that is not a file counts if KRB5CCNAME names it. */
export function hasKerberosTicket(): boolean {
  const cache = process.env['KRB5CCNAME'] || `/tmp/krb5cc_${String(process.getuid?.())}`;
  const [, file] = /^(?:FILE:)?(\/.*)$/.exec(cache) ?? [];
  return file === undefined || existsSync(file);
}
