import type { Logins } from './tssh.js';

/** For ssh and scp alike. */
export const sshOptions = ({ port, user, identity_file, known_hosts }: Logins[string]) =>
  `-o Port=${port} -o User=${user} -o UserKnownHostsFile=${known_hosts} -i ${identity_file}`;

/** `ssh HOST true`, to all hosts at once. */
export function bareLogin(logins: Logins) {
  const starts = Object.values(logins).map(
    (login) => `ssh ${sshOptions(login)} ${login.host} true & all="$all $!"`,
  );
  return { argv: ['sh', '-c', `${starts.join('\n')}\nfor each in $all; do wait "$each" || exit; done`] };
}
