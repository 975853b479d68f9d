import { hostname, userInfo } from 'node:os';

function account(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a uid that has no name.
    return `uid ${String(process.getuid?.())}`;
  }
}

let known: string | undefined;

/** Who is running tssh, as `user@machine`. */
export const currentUser = (): string => (known ??= `${account()}@${hostname()}`);
