import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { checkout } from '../support/index.js';

const eslint = new ESLint({
  cwd: checkout,
  overrideConfigFile: '.config/eslint.config.js',
  // The files below are not on disk, so they have no types.
  overrideConfig: tseslint.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => /^(tssh\/|no-console|no-restricted-syntax)/.test(ruleId),
});

test.each([
  ['src/engine/a.ts', "import '../compile/plan.js';", undefined],
  ['src/views/deep/a.ts', "import '../cli/own-folder.js';", undefined],
  ['src/engine/host/a.ts', "import '../step/check.js';", undefined],
  ['src/engine/step/a.ts', "import '../host/run-plan.js';", 'engine/step may not import engine/host'],
  ['src/platform/api/a.ts', "import '../posix/quote.js';", 'platform/api may not import platform/posix'],
  ['src/compile/misc/a.ts', '', 'compile/misc has no place'],
  ['src/compile/a.ts', "import type { A } from '../engine/events.js';", 'compile may not import engine'],
  ['src/input/deep/a.ts', "export * from '../../cli/main.js';", 'input may not import cli'],
  ['src/engine/a.ts', "await import('../views/output.js');", 'engine may not import views'],
  ['src/engine/a.ts', "type A = import('../index.js').A;", 'engine may not import index'],
  ['src/misc/a.ts', '', 'misc has no place'],
  ['src/views/a.ts', "process.stdout.write('');", undefined],
  ['src/cli/a.ts', 'process.exitCode = process.stdout.isTTY ? 0 : 1;', undefined],
  ['src/cli/a.ts', "process.stderr.write('');", 'Only views/ prints'],
  ['src/cli/a.ts', "console.log('');", 'console'],
  ['src/engine/a.ts', "import { stdout } from 'node:process';", 'Only views/ prints'],
  ['src/views/a.ts', 'process.exit(1);', 'Only cli/ sets an exit code'],
])('%s: %s', async (filePath, code, complaint) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ message }) => message)).toEqual(
    complaint ? [expect.stringContaining(complaint)] : [],
  );
});
