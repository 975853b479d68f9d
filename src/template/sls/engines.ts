import { PyDict, PyError, isTruthy, str, type PyValue } from '../../python/index.js';
import { pythonOfNode } from '../../salt/python-values.js';
import { parseSaltYaml, SaltYamlError } from '../../salt/yaml/index.js';
import type { SaltConfig } from '../../salt/setup.js';
import { InputError } from '../../input/problem.js';
import type { Masker } from '../../secrets/index.js';
import { createEnvironment, type Environment, type SyntaxOptions } from '../jinja/index.js';
import type { TemplateFile } from '../renderer.js';

const NOWHERE = { file: '', line: 1, text: '' };
const HEADER = /^#jinja2:(.*)\r?\n/;
const OPTIONS = new Map<string, keyof SyntaxOptions>([
  ['trim_blocks', 'trimBlocks'],
  ['lstrip_blocks', 'lstripBlocks'],
  ['keep_trailing_newline', 'keepTrailingNewline'],
]);

function loadYaml(text: string): PyValue {
  try {
    return pythonOfNode(parseSaltYaml(text, () => NOWHERE));
  } catch (error) {
    if (!(error instanceof SaltYamlError)) throw error;
    throw new PyError(`This is not valid YAML: ${error.message}`, error.line);
  }
}

export interface Engine {
  readonly environment: Environment;
  /** The file without its `#jinja2:` line. */
  readonly file: TemplateFile;
}

/**
 * Returns a function that gives a file the Jinja environment that its `#jinja2:` line asks for. Environments last for
 * the run, because they cache parsed templates.
 */
export function createEngines(secrets?: Masker, config?: SaltConfig): (file: TemplateFile) => Engine {
  const environments = new Map<string, Environment>();
  const engines = new WeakMap<TemplateFile, Engine>();

  function engineOf(file: TemplateFile): Engine {
    const [header, written] = HEADER.exec(file.text) ?? [];
    const configured = config?.jinja[file.path.endsWith('.sls') ? 'sls' : 'other'];
    const options: SyntaxOptions = {
      ...Object.fromEntries(
        [...OPTIONS].flatMap(([name, option]) =>
          configured?.has(name) ? [[option, configured.get(name)]] : [],
        ),
      ),
      ...(written !== undefined && syntaxOptions(written, file)),
    };
    const key = JSON.stringify(options);
    const environment =
      environments.get(key) ??
      createEnvironment({ ...options, loadYaml, secrets, loadTemplate: () => undefined });
    environments.set(key, environment);
    // A two-line Jinja comment replaces the header, so that the other lines keep their numbers.
    return {
      environment,
      file: header ? { ...file, text: `{#\n#}{{ '' }}${file.text.slice(header.length)}` } : file,
    };
  }
  return (file) => {
    let engine = engines.get(file);
    if (!engine) engines.set(file, (engine = engineOf(file)));
    return engine;
  };
}

function syntaxOptions(written: string, { path }: TemplateFile): SyntaxOptions {
  const refuse = (): never => {
    const message = `a "#jinja2:" line takes a JSON map with ${[...OPTIONS.keys()].join(', ')}, and nothing else.`;
    throw new InputError('states', { message, at: { file: path, line: 1, text: `#jinja2:${written}` } });
  };
  let given: PyValue = null;
  try {
    given = loadYaml(written);
  } catch (error) {
    if (!(error instanceof PyError)) throw error;
  }
  if (!(given instanceof PyDict)) return refuse();
  return Object.fromEntries(
    given.entries().map(([name, value]) => [OPTIONS.get(str(name)) ?? refuse(), isTruthy(value)]),
  );
}
