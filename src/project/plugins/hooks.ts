// Node's module hooks for plugins, which let a folder with no package.json and no node_modules import tssh.
import { readFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';

/** Marks the URL of a plugin, and of the files that it imports by relative path. load.ts adds it to the plugin's. */
const MARK = '?tssh-plugin';
const MODULE_SYNTAX = /^\s*(?:import[\s{*'"]|export[\s{*])/m;
const COMMON_JS = /\bmodule\.exports\b|\bexports\.\w+\s*=/;

/** The library's entry point, which the build puts in the same folder as this file. */
const LIBRARY = new URL('index.js', import.meta.url).href;
const ZOD = `data:text/javascript,${encodeURIComponent(`export { z, z as default } from ${JSON.stringify(LIBRARY)};`)}`;

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (!context.parentURL?.endsWith(MARK)) return next(specifier, context);
  // 'tssh' is always the running copy, even if another is installed, because the engine recognises errors by class.
  if (specifier === 'tssh') return { url: LIBRARY, shortCircuit: true };
  try {
    const found = await next(specifier, context);
    return specifier.startsWith('.') && /\.m?js$/.test(found.url)
      ? { ...found, url: found.url + MARK }
      : found;
  } catch (error) {
    if (specifier !== 'zod') throw error;
    return { url: ZOD, shortCircuit: true };
  }
};

export const load: LoadHook = (url, context, next) => {
  if (!url.endsWith(`.js${MARK}`)) return next(url, context);
  const source = readFileSync(new URL(url), 'utf8');
  const isModule = MODULE_SYNTAX.test(source) || !COMMON_JS.test(source);
  return isModule ? { format: 'module', source, shortCircuit: true } : next(url, context);
};
