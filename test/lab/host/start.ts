import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterThisFile } from '../../support/clean-up.js';
import { startContainer } from './container.js';
import { makeIdentity } from './identity.js';
import { requestImage } from './image.js';

const port = 22;

interface ShellOptions {
  input?: string | Uint8Array;
}

export type LabHost = Awaited<ReturnType<typeof startHost>>;

/** Starts a throw-away host of a kind in ../layers. It is stopped after the test file, if not before. */
export async function startHost(kind: string, options: { name?: string } = {}) {
  const image = await requestImage(kind);
  const { number, folder, address, hostKey, identityFile, knownHostsFile } = makeIdentity();
  const name = options.name ?? `${kind}${number}`;
  const container = startContainer(folder, name, address, image);

  const stop = async () => {
    await container.stop();
    rmSync(join(folder, 'changes'), { recursive: true, force: true });
  };
  afterThisFile(stop);

  const mustExec = (argv: string[], input?: ShellOptions['input']) => {
    const { code, stdout, stderr } = container.exec(argv, input);
    if (code !== 0) throw new Error(`${name}: exit ${code} from: ${argv.join(' ')}\n${stdout}${stderr}`);
    return stdout;
  };

  /** Waits until the host has booted and its SSH server greets. */
  const ready = async () => {
    while (!(await greets(address))) {
      if (!container.isRunning()) throw new Error(`${name} did not start:\n${container.log()}`);
      await sleep(25);
    }
    if (image.boot === 'init') {
      container.exec(['sh', '-c', '[ ! -d /run/systemd/system ] || systemctl is-system-running --wait']);
    }
  };
  await ready();

  return {
    name,
    address,
    port,
    /** As in known_hosts: the type, a space and the key. */
    hostKey,
    ready,
    stop,
    addDefaultRoute: container.addDefaultRoute,

    /** The inventory settings that log in as `user`. */
    settings: (user = 'root') => ({
      host: address,
      port,
      user,
      identity_file: identityFile,
      known_hosts: knownHostsFile,
    }),

    /** Runs a script as root, without the SSH server. Gives its stdout, or throws if it fails. */
    sh: (script: string, { input }: ShellOptions = {}) => mustExec(['sh', '-c', script], input).toString(),

    trySh(script: string, { input }: ShellOptions = {}) {
      const { code, stdout, stderr } = container.exec(['sh', '-c', script], input);
      return { code, stdout: stdout.toString(), stderr: stderr.toString() };
    },

    read: (path: string) => mustExec(['cat', '--', path]),

    write(path: string, data: string | Uint8Array) {
      mustExec(['sh', '-c', 'mkdir -p "$(dirname "$1")" && cat >"$1"', 'write', path], data);
    },
  };
}

async function greets(address: string) {
  const socket = connect(port, address);
  try {
    await once(socket, 'data', { signal: AbortSignal.timeout(5000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
