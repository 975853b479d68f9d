import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { checkout, cliPath } from '../support/index.js';

/** ssh2 is the only dependency that is not bundled. */
const SSH2 = ['ssh2', 'asn1', 'safer-buffer', 'bcrypt-pbkdf', 'tweetnacl'];

/** Installs Node and the built tssh on a lab host, and lets `user` log in from that host to itself. */
export function makeController(host, user: string) {
  const copy = (folder: string, ...paths: string[]) =>
    host.sh('mkdir -p /opt/tssh && tar -xC /opt/tssh', {
      input: execFileSync('tar', ['-chC', folder, ...paths], { maxBuffer: 2 ** 30 }),
    });
  copy(dirname(dirname(cliPath)), 'package.json', 'dist');
  copy(checkout, ...SSH2.map((name) => `node_modules/${name}`));
  host.write('/usr/local/bin/node', readFileSync(process.execPath));

  const ssh = `${host.sh(`echo ~${user}`).trim()}/.ssh`;
  const { identity_file: key, known_hosts: knownHosts } = host.settings();
  host.write(`${ssh}/id_ed25519`, readFileSync(key));
  host.write(`${ssh}/known_hosts`, readFileSync(knownHosts));
  host.sh(`
    chmod -R a+rX /opt/tssh; chmod 755 /usr/local/bin/node
    chown -R ${user} ${ssh}; chmod 600 ${ssh}/id_ed25519
    ln -s /opt/tssh/dist/tssh.js /usr/local/bin/tssh`);
}
