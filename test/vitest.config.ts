import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const shellAsText = {
  name: 'shell-as-text',
  load: (id) =>
    /\.(sh|bash|zsh|fish|ps1)$/.test(id)
      ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}`
      : null,
};

const minutes = 60_000;
const labTests = 'test/**/*.lab.test.ts';
const powershellTests = 'test/**/*.powershell.test.ts';
const win32Tests = 'test/**/*.win32.test.ts';
const packagingTests = 'test/packaging/**/*.test.ts';

// Time limits only catch hangs, so they leave room for a loaded machine and, in the lab, for building a layer.
const suite = (name, timeout, files) => ({
  extends: true,
  test: { name, testTimeout: timeout, hookTimeout: 2 * timeout, ...files },
});

export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  plugins: [shellAsText],
  test: {
    setupFiles: ['test/support/setup.ts'],
    expect: { poll: { timeout: 30_000 } },
    // The tests mostly wait for other processes, so even a small machine gains from a few at once.
    maxWorkers: 4,
    projects: [
      suite('unit', 1 * minutes, {
        include: ['test/**/*.test.ts'],
        exclude: [labTests, powershellTests, win32Tests, packagingTests],
      }),
      suite('lab', 3 * minutes, { include: [labTests] }),
      suite('powershell', 8 * minutes, { include: [powershellTests] }),
      suite('win32', 8 * minutes, { include: [win32Tests] }),
      suite('packaging', 12 * minutes, { include: [packagingTests] }),
    ],
  },
});
