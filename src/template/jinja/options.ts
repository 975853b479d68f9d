import type { Awaitable, PyFunction, PyValue } from '../../python/index.js';
import type { TemplateFile } from '../renderer.js';

export interface SyntaxOptions {
  readonly trimBlocks?: boolean;
  readonly lstripBlocks?: boolean;
  readonly keepTrailingNewline?: boolean;
}

/**
 * Finds the template that `importer` names, or gives `undefined`. Each file object is parsed once, so give the
 * same one each time.
 */
export type TemplateLoader = (name: string, importer: TemplateFile) => Awaitable<TemplateFile | undefined>;

export interface EnvironmentOptions extends SyntaxOptions {
  readonly loadTemplate: TemplateLoader;
  /**
   * For `load_yaml` and `import_yaml`. It throws a PyError for bad YAML. It is asked once for each text: the
   * environment keeps the result and hands out copies.
   */
  readonly loadYaml: (text: string) => PyValue;
  /** These add to the built-in ones, or replace them. */
  readonly filters?: ReadonlyMap<string, PyFunction>;
  readonly tests?: ReadonlyMap<string, PyFunction>;
  readonly globals?: ReadonlyMap<string, PyValue>;
}

export interface RenderOptions {
  /** Globals of this rendering alone. Unlike its variables, they are seen by imports without context too. */
  readonly globals?: ReadonlyMap<string, PyValue>;
  /** Takes the place of the environment's loader. */
  readonly loadTemplate?: TemplateLoader;
  /** Further variables for a file that is imported or included, such as its own folder. Its context goes first. */
  readonly variablesFor?: (
    file: TemplateFile,
    how: 'import' | 'include',
  ) => ReadonlyMap<string, PyValue> | undefined;
}
