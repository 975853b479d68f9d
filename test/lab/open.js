// The lab as the runner sees it, from outside.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from '../runner/child.js';
import { removeAtExit } from '../runner/scratch.js';
import { buildImage } from './images/build.js';
import { ownCgroups } from './machine.js';

const enter = fileURLToPath(new URL('enter.sh', import.meta.url));
const namespaces = ['--mount', '--net', '--pid', '--uts', '--ipc', '--fork', '--kill-child', '--mount-proc'];

/** Runs a command in a new lab, which ends with the command or with this process. Gives its exit code. */
export async function runInLab(argv, { scratch, env }) {
  const cgroups = ownCgroups().map((folder) => join(folder, basename(scratch)));
  removeAtExit('cgroups', cgroups);
  const socket = join(scratch, 'images.sock');
  const server = await serveImages(socket);
  try {
    return await run('setpriv', ['--pdeathsig', 'KILL', 'unshare', ...namespaces, 'sh', enter, ...argv], {
      env: { ...env, TSSH_LAB_IMAGES: socket, TSSH_LAB_CGROUPS: cgroups.join(':') },
      killSignal: 'SIGKILL',
    });
  } finally {
    server.close();
  }
}

async function serveImages(socket) {
  const server = createServer((request, response) => {
    buildImage(request.url.slice(1)).then(
      (image) => response.end(JSON.stringify(image)),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(socket), 'listening');
  return server;
}
