import { helpersWith, type TemplateHelper } from '../../template/handlebars/plugin-helpers.js';

export interface HelperReference {
  readonly name: string;
  /** Its arguments, as in `[start] stop [step]`. */
  readonly usage: string;
}

/** The Handlebars helpers, with those of plugins, sorted by name. */
export const describeHelpers = (ofPlugins?: ReadonlyMap<string, TemplateHelper>): HelperReference[] =>
  [...helpersWith(ofPlugins)]
    .map(([name, { usage, option }]) => ({
      name,
      usage: option === undefined ? usage : `${usage} [${option}=...]`,
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
