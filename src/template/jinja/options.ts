import type { Awaitable, PyFunction, PyValue } from '../../python/index.js';
import type { Masker } from '../../secrets/index.js';
import type { TemplateFile } from '../renderer.js';

export interface SyntaxOptions {
  readonly trimBlocks?: boolean;
  readonly lstripBlocks?: boolean;
  readonly keepTrailingNewline?: boolean;
}

/**
 * Finds the template `name` for the file `importer`, or returns undefined. Compiled templates are cached by file
 * object, so return the same object for the same file.
 */
export type TemplateLoader = (name: string, importer: TemplateFile) => Awaitable<TemplateFile | undefined>;

export interface EnvironmentOptions extends SyntaxOptions {
  readonly loadTemplate: TemplateLoader;
  /**
   * Parses YAML for `load_yaml` and `import_yaml`, and throws a PyError if it is invalid. The environment caches
   * the result for each text, and gives templates copies of it.
   */
  readonly loadYaml: (text: string) => PyValue;
  /** Learns what templates make of the secrets that it knows. */
  readonly secrets?: Masker;
  /** These filters, tests and globals are added to the built-in ones, and replace those of the same name. */
  readonly filters?: ReadonlyMap<string, PyFunction>;
  readonly tests?: ReadonlyMap<string, PyFunction>;
  readonly globals?: ReadonlyMap<string, PyValue>;
}

export interface RenderOptions {
  /** Globals for this rendering only. Unlike variables, they are also visible in imports without context. */
  readonly globals?: ReadonlyMap<string, PyValue>;
  /** Replaces the environment's loader for this rendering. */
  readonly loadTemplate?: TemplateLoader;
  /** Extra variables for an imported or included file, such as `tpldir`. The importer's context takes precedence. */
  readonly variablesFor?: (
    file: TemplateFile,
    how: 'import' | 'include',
  ) => ReadonlyMap<string, PyValue> | undefined;
}
