// The processes of one host: unshare, then run.sh, then systemd-nspawn, then the host's own first process.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Image } from './image.js';

const runScript = fileURLToPath(new URL('run.sh', import.meta.url));
const hostPath = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export function startContainer(folder: string, name: string, address: string, image: Image) {
  const logFile = join(folder, 'log');
  const log = openSync(logFile, 'a');
  const namespaces = ['--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const command = ['sh', runScript, folder, name, address, image.layers.join(':'), image.boot];
  const unshare = spawn('unshare', [...namespaces, ...command], { stdio: ['ignore', log, log] });
  closeSync(log);
  const ended = once(unshare, 'exit');
  const isRunning = () => unshare.exitCode === null && unshare.signalCode === null;

  return {
    isRunning,
    log: () => readFileSync(logFile, 'utf8'),

    exec(argv: string[], input: string | Uint8Array = '') {
      // Looked up every time, because a reboot replaces it.
      const init = isRunning() && childOf(childOf(childOf(unshare.pid)));
      if (!init) throw new Error(`${name} is not running.`);
      // A shell forks instead of nsenter, which would stop with its child when a shutdown stops every process.
      const enter = [
        '--target',
        `${init}`,
        '--all',
        '--root',
        '--wd',
        '--no-fork',
        'sh',
        '-c',
        '("$@"); exit',
        'enter',
      ];
      const result = spawnSync('nsenter', [...enter, ...argv], {
        input,
        env: { PATH: hostPath, HOME: '/root', LANG: 'C.UTF-8' },
        maxBuffer: Infinity,
        timeout: 120_000,
        killSignal: 'SIGKILL',
      });
      // EPIPE only says that the command left some input unread.
      if (result.error && result.error['code'] !== 'EPIPE') {
        throw new Error(`${name}: ${result.error.message}: ${argv.join(' ')}`);
      }
      return { code: result.status ?? 128, stdout: result.stdout, stderr: result.stderr };
    },

    addDefaultRoute() {
      const init = childOf(childOf(childOf(unshare.pid)));
      execFileSync('nsenter', [`--target=${init}`, '--net', 'ip', 'route', 'add', 'default', 'dev', 'eth0']);
    },

    async stop() {
      // unshare sees its child end only once the whole PID namespace is empty.
      if (isRunning()) process.kill(childOf(unshare.pid) ?? unshare.pid!, 'SIGKILL');
      await ended;
    },
  };
}

function childOf(pid?: number) {
  if (!pid) return undefined;
  return parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')) || undefined;
}
