import { ALGORITHMS } from '../logins.js';
import type { Logins } from './tssh.js';

/** ssh finds ~/.ssh/config whatever HOME is. With -F it reads only the system's file, as tssh does in an empty HOME. */
export const LIKE_TSSH = [
  '-F /etc/ssh/ssh_config -o StrictHostKeyChecking=yes',
  ...Object.entries(ALGORITHMS).map(([keyword, name]) => `-o ${keyword}=${name}`),
].join(' ');

/** For ssh and scp alike. */
export const sshOptions = ({ port, user, identity_file, known_hosts }: Logins[string]) =>
  `${LIKE_TSSH} -o Port=${port} -o User=${user} -o UserKnownHostsFile=${known_hosts} -i ${identity_file}`;

/** `ssh HOST true`, to all hosts at once. */
export function bareLogin(logins: Logins) {
  const starts = Object.values(logins).map(
    (login) => `ssh ${sshOptions(login)} ${login.host} true & all="$all $!"`,
  );
  return { argv: ['sh', '-c', `${starts.join('\n')}\nfor each in $all; do wait "$each" || exit; done`] };
}
