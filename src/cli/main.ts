import { Console } from 'node:console';
import { openOutput } from '../views/output.js';
import { watchInterrupts } from './interrupts.js';
import { invoke } from './invoke.js';

/** The CLI's entry point. */
export async function main(): Promise<never> {
  // Send `console.log` to stderr, so that a plugin's logging cannot corrupt the JSON on stdout.
  globalThis.console = new Console(process.stderr);

  const stdout = openOutput(process.stdout, process.env);
  const stderr = openOutput(process.stderr, process.env);

  const exitCode = await invoke(process.argv.slice(2), { stdout, stderr }, watchInterrupts());

  await stderr.flush();
  // Exit explicitly, because the open connections of abandoned steps would keep the process alive.
  process.exit(exitCode);
}
