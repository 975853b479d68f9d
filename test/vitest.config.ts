import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const shellAsText = {
  name: 'shell-as-text',
  load: (id) =>
    /\.(sh|bash|zsh|fish|ps1|sql)$/.test(id)
      ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}`
      : null,
};

const root = fileURLToPath(new URL('..', import.meta.url));
const minutes = 60_000;
const labTests = 'test/**/*.lab.test.ts';
const powershellTests = 'test/**/*.powershell.test.ts';
const win32Tests = 'test/**/*.win32.test.ts';
const packagingTests = 'test/packaging/**/*.test.ts';

// Time limits only catch hangs, so they leave room for a loaded machine and, in the lab, for building a layer.
// A suite does not extend the root's options, because its own copy of maxWorkers would override --maxWorkers.
const suite = (name, timeout, options) => ({
  root,
  plugins: [shellAsText],
  test: {
    name,
    setupFiles: ['test/support/setup.ts'],
    expect: { poll: { timeout: 30_000 } },
    testTimeout: timeout,
    hookTimeout: 2 * timeout,
    ...options,
  },
});

export default defineConfig({
  root,
  test: {
    // Many lab tests wait for a timer on a host, so it takes several files at once to keep two cores busy.
    maxWorkers: 6,
    projects: [
      suite('unit', 1 * minutes, {
        include: ['test/**/*.test.ts'],
        exclude: [labTests, powershellTests, win32Tests, packagingTests],
        // Importing src/ costs more than most of these files' tests, so a worker imports it once for many files.
        isolate: false,
      }),
      suite('lab', 3 * minutes, { include: [labTests] }),
      suite('powershell', 8 * minutes, { include: [powershellTests] }),
      suite('win32', 8 * minutes, { include: [win32Tests] }),
      suite('packaging', 12 * minutes, { include: [packagingTests] }),
    ],
  },
});
