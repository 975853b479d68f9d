import type { SaltSetup } from '../salt/setup.js';
import type { Secrets } from '../secrets/index.js';
import type { TemplateHelper } from './handlebars/plugin-helpers.js';
import type { SaltFrontEnd } from './front-end.js';
import { fetchingSecrets } from './fetch-secrets.js';
import { createHandlebarsRenderer } from './handlebars/renderer.js';
import { readHeader } from './header.js';
import type { Renderer, Renderers } from './renderer.js';

export type { TemplateHelper };

/** Creates the renderers. Call it once for each run, because each renderer caches the templates it has compiled. */
export function createRenderers(
  secrets?: Secrets,
  helpers?: ReadonlyMap<string, TemplateHelper>,
  salt?: SaltSetup,
): Renderers {
  const headerOf: Renderer['headerOf'] = (file, isModule) => readHeader(file, secrets, isModule);
  return new Map([
    ['jinja', { ...fetchingSecrets(jinjaOnDemand(secrets, salt), secrets), headerOf }],
    ['handlebars', { ...fetchingSecrets(createHandlebarsRenderer(secrets, helpers), secrets), headerOf }],
  ]);
}

/** Loads the Jinja renderer on first use, so that a tree without Jinja does not pay for it at start-up. */
function jinjaOnDemand(secrets: Secrets | undefined, salt: SaltSetup | undefined): Renderer {
  let loading: Promise<SaltFrontEnd & Pick<Renderer, 'renderText' | 'renderData'>> | undefined;
  const load = (): NonNullable<typeof loading> =>
    (loading ??= import('./sls/renderer.js').then(({ createSlsRenderer }) =>
      createSlsRenderer(secrets, salt),
    ));
  return {
    sourceSuffixes: [],
    stateSuffixes: ['.sls'],
    renderText: async (file, scope) => (await load()).renderText(file, scope),
    renderData: async (file, scope) => (await load()).renderData(file, scope),
    frontEnd: load,
  };
}
