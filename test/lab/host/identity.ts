// What makes a host unlike the others: its address and its keys.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function makeIdentity() {
  const { number, folder } = claimNumber();
  const address = `10.77.${1 + Math.floor(number / 250)}.${number % 250 || 250}`;
  const identityFile = join(folder, 'identity');
  const knownHostsFile = join(folder, 'known_hosts');
  makeKey(identityFile);
  const hostKey = makeKey(join(folder, 'host_key'));
  writeFileSync(knownHostsFile, `${address} ${hostKey}\n`);
  return { number, folder, address, hostKey, identityFile, knownHostsFile };
}

/** Test files run in several processes, and mkdir lets only one of them have a number. */
function claimNumber() {
  for (let number = 1; ; number++) {
    const folder = `/run/lab/${number}`;
    try {
      mkdirSync(folder);
      return { number, folder };
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
  }
}

function makeKey(file: string) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
  return readFileSync(`${file}.pub`, 'utf8').trim();
}
