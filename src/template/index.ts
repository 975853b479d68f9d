import type { Secrets } from '../source/secrets/index.js';
import type { TemplateHelper } from './handlebars/plugged.js';
import { createHandlebarsRenderer } from './handlebars/renderer.js';
import type { Renderers } from './renderer.js';

export type { TemplateHelper };
export type { Renderer, Renderers } from './renderer.js';

/** One set a run: each renderer keeps what it has compiled. */
export function createRenderers(secrets?: Secrets, helpers?: ReadonlyMap<string, TemplateHelper>): Renderers {
  return new Map([['handlebars', createHandlebarsRenderer(secrets, helpers)]]);
}
