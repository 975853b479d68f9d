// The esbuild configurations for the bundles in dist/.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const shared = {
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  target: 'node20',
  loader: { '.sh': 'text', '.ps1': 'text', '.bash': 'text', '.zsh': 'text', '.fish': 'text', '.sql': 'text' },
  define: { 'process.env.NODE_ENV': '"production"' },
  // Identifiers are not minified, so that a stack trace in a bug report is readable.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
};

/**
 * Rewrites the registry's imports so that each module of state functions is evaluated on its first use. This is
 * what `import defer` does, which esbuild cannot bundle. An import that the rewrite missed would silently slow
 * every start, so it fails the build.
 */
export function deferModuleImports(source) {
  const moduleImport = /^import \* as (\w+) from ('\.\/modules\/[\w-]+\/index\.js');$/gm;
  const rest = source.replaceAll(moduleImport, '');
  const missed = /^.*['"`]\.[^'"`]*\/modules\/.*$/m.exec(rest)?.[0];
  if (rest === source || missed !== undefined) {
    throw new Error(
      `src/resources/index.ts must import each module as: import * as NAME from './modules/NAME/index.js';\n` +
        (missed === undefined ? 'It has no such line.' : `This line does not: ${missed}`),
    );
  }
  return source.replaceAll(
    moduleImport,
    'const $1 = new Proxy({}, { get: (_, name) => require($2)[name] });',
  );
}

const replacements = {
  name: 'replacements',
  setup(bundler) {
    // Plugins are imported with the native `import()` that load.cjs passes in, because the bundle has none.
    bundler.onLoad({ filter: /plugins.import-file\.ts$/ }, () => ({
      contents: 'export const importFile = nativeImport;',
    }));
    // Load string-width on first use. Building its patterns and segmenter takes longer than most runs spend on
    // text.
    bundler.onResolve({ filter: /^string-width$/, namespace: 'file' }, ({ resolveDir }) => ({
      path: 'string-width',
      namespace: 'deferred',
      pluginData: resolveDir,
    }));
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, ({ path, pluginData }) => ({
      contents: `export default (...args) => require('${path}').default(...args);`,
      resolveDir: pluginData,
    }));
    bundler.onLoad({ filter: /src.resources.index\.ts$/ }, ({ path }) => ({
      contents: deferModuleImports(readFileSync(path, 'utf8')),
      loader: 'ts',
    }));
    // Leave out ssh2's HTTP agents, which tssh does not use and which would load Node's HTTP and TLS modules.
    bundler.onLoad({ filter: /ssh2.lib.http-agents\.js$/ }, () => ({ contents: '' }));
    // With DEBUG set, the proxy agents would log the proxy's URL, password included.
    bundler.onLoad({ filter: /node_modules.debug.src.index\.js$/ }, () => ({
      contents: 'export default () => () => {};',
    }));
    // Do not bundle ssh2's optional native addon. ssh2 works without it.
    bundler.onResolve({ filter: /sshcrypto\.node$/ }, ({ path }) => ({
      path: `ssh2/lib/protocol/crypto/build/Release/${basename(path)}`,
      external: true,
    }));
  },
};

/** Leaves out everything that is imported dynamically, which makes the small bundle for help and the version. */
const withoutLazyParts = {
  name: 'without-lazy-parts',
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
};

export const bundleCore = (outdir) => bundleScript(outdir, 'core', [replacements]);
export const bundleUsage = (outdir) => bundleScript(outdir, 'usage', [withoutLazyParts, replacements]);

/**
 * Bundles a script that evaluates to one function, which load.cjs calls. Node can cache bytecode for scripts, but
 * not for ES modules.
 */
const bundleScript = (outdir, name, plugins) =>
  build({
    ...shared,
    outdir,
    entryPoints: [`.config/bundle/${name}.cjs`],
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { ...shared.define, 'import.meta.url': 'coreUrl' },
    // tssh uses only Handlebars' parser, so bundle only that.
    alias: { handlebars: 'handlebars/dist/cjs/handlebars/compiler/base.js' },
    external: ['cpu-features', 'kerberos'],
    plugins,
    banner: { js: "(function (module, require, __dirname, coreUrl, nativeImport) { 'use strict';" },
    footer: { js: '})' },
  });

/** Bundles the code that runs in worker threads: the plugins' import hooks and the live view. */
export const bundleThreads = (outdir) =>
  build({
    ...shared,
    outdir,
    entryPoints: {
      'plugin-hooks': 'src/project/plugins/hooks.ts',
      'view-thread': 'src/views/live/ink/thread.tsx',
    },
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    // Only Ink's debugger needs these, and it is never loaded. `splitting` moves its imports to a file of their
    // own.
    external: ['react-devtools-core', 'ws'],
    splitting: true,
    // The bundled CommonJS libraries require Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  });

/** The names of the values that src/index.ts exports. */
export async function libraryNames() {
  const options = { entryPoints: ['src/index.ts'], format: 'esm', write: false, metafile: true };
  return Object.values((await build(options)).metafile.outputs)[0].exports;
}
