import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Problem } from '../../input/problem.js';

export interface PluginFile {
  readonly path: string;
  readonly shown: string;
}

const messageOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replaceAll('?tssh-plugin', '');

/** The plugin's line that is nearest to the top of the error's stack trace. */
function lineIn({ path }: PluginFile, error: unknown): number | undefined {
  if (!(error instanceof Error) || !existsSync(path)) return undefined;
  const real = realpathSync(path);
  const after = [pathToFileURL(real).href, real].map((place) => error.stack?.split(place)[1]);
  const line = /^(?:\?tssh-plugin)?:(\d+)/.exec(after[0] ?? after[1] ?? '')?.[1];
  return line === undefined ? undefined : Number(line);
}

/** The error's message with its place in the plugin, as in `no such key (plugins/motd.js:12)`. */
export function describeError(error: unknown, file: PluginFile): string {
  const line = lineIn(file, error);
  return `${messageOf(error)} (${file.shown}${line === undefined ? '' : `:${line}`})`;
}

export function loadProblem(error: unknown, file: PluginFile): Problem {
  const line = lineIn(file, error) ?? (error instanceof SyntaxError ? syntaxErrorLine(file) : undefined);
  const [reason = ''] = messageOf(error).split('\nRequire stack:');
  const hint = /Cannot find \w+ 'tssh'/.test(reason)
    ? '. Use "import", or export a function: it is given the API.'
    : '';
  const message = `this plugin cannot be loaded: ${reason}${hint}`;
  if (line === undefined) return { message: `${file.shown}: ${message}` };
  const text = readFileSync(file.path, 'utf8').split(/\r?\n/)[line - 1] ?? '';
  return { message, at: { file: file.shown, line, text } };
}

/** Finds the line of a syntax error. The error from `import()` has no line, but `node --check` prints one. */
function syntaxErrorLine({ path }: PluginFile): number | undefined {
  const check = spawnSync(process.execPath, ['--input-type=module', '--check'], {
    input: readFileSync(path),
  });
  const line = /^\[stdin\]:(\d+)/.exec(String(check.stderr))?.[1];
  return line === undefined ? undefined : Number(line);
}
