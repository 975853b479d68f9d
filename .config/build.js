// Bundles the CLI and the library. Usage: build.js [--out FOLDER] [--no-types]
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { licenceNotices } from './licence-notices.js';

const { values: flags } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, 'no-types': { type: 'boolean' } },
});

const { outputFiles, metafile } = await build({
  entryPoints: {
    tssh: 'src/cli/main.ts',
    index: 'src/index.ts',
    'plugin-hooks': 'src/engine/plugins/hooks.ts',
    'view-thread': 'src/views/live/ink/thread.tsx',
  },
  outdir: flags.out,
  write: false,
  metafile: true,
  bundle: true,
  // What is behind an import() loads only when asked for. Chunks stay flat: each takes its parent for the package root.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // ssh2 has native parts, and a thread loads age-encryption by its path. The other two are for Ink's debugger, which is never loaded.
  external: ['ssh2', 'age-encryption', 'react-devtools-core', 'ws'],
  loader: { '.sh': 'text', '.bash': 'text', '.zsh': 'text', '.fish': 'text' },
  define: { 'process.env.NODE_ENV': '"production"' },
  // Names stay, so that a stack trace in a bug report can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  // The bundled CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
}).catch((error) => {
  // esbuild has already printed the errors that are in the source.
  if (!error.errors) throw error;
  process.exit(1);
});

rmSync(flags.out, { recursive: true, force: true });
mkdirSync(flags.out, { recursive: true });
for (const { path, text } of outputFiles) {
  const isCli = basename(path) === 'tssh.js';
  const shebang = isCli && !text.startsWith('#!') ? '#!/usr/bin/env node\n' : '';
  writeFileSync(path, shebang + text, { mode: isCli ? 0o755 : 0o644 });
}
writeFileSync(join(flags.out, 'THIRD-PARTY-LICENCES.txt'), licenceNotices(Object.keys(metafile.inputs)));

if (!flags['no-types']) {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', '.config/tsconfig.declarations.json'];
  const { status } = spawnSync(process.execPath, [...tsc, '--outDir', join(flags.out, 'types')], {
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}
