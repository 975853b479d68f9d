// The runner's child processes, which share its terminal and end when it is interrupted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const interruption = new AbortController();

export function endChildren() {
  interruption.abort();
}

export async function run(command, args, options = {}) {
  const child = spawn(command, args, {
    stdio: ['ignore', 'inherit', 'inherit'],
    signal: interruption.signal,
    ...options,
  });
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

export async function mustRun(command, args, options) {
  const code = await run(command, args, options);
  if (code !== 0) throw new Error(`Exit ${code} from: ${command} ${args.join(' ')}`);
}
