import { fileURLToPath } from 'node:url';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { importDirection } from './import-direction.js';

const fromProcess = (names, message) => [
  { selector: `MemberExpression[object.name='process'][property.name=/^(${names})$/]`, message },
  { selector: `VariableDeclarator[init.name='process'] Property[key.name=/^(${names})$/]`, message },
  { selector: `ImportDeclaration[source.value=/^(node:)?process$/] [imported.name=/^(${names})$/]`, message },
];
const exiting = fromProcess('exit|exitCode', 'Only cli/ sets an exit code.');
const outputStreams = fromProcess('stdout|stderr', 'Only views/ prints.');
// cli/ may inspect stdout and stderr to choose a view, but may not write to them.
const writing = {
  selector:
    "MemberExpression[object.object.name='process'][object.property.name=/^std(out|err)$/][property.name=/^(write|end)$/]",
  message: 'Only views/ prints.',
};

export default defineConfig(
  { ignores: ['dist'] },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/*.d.ts'],
    extends: [js.configs.recommended, tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: fileURLToPath(new URL('..', import.meta.url)) },
    },
    plugins: { tssh: { rules: { 'import-direction': importDirection } } },
    rules: {
      'tssh/import-direction': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowAny: false, allowBoolean: false, allowNullish: false, allowNumber: true, allowRegExp: false },
      ],
      'max-lines': ['error', 300],
      'no-console': 'error',
      'no-restricted-syntax': ['error', ...exiting, ...outputStreams],
    },
  },
  {
    files: ['src/views/**/*.{ts,tsx}'],
    rules: { 'no-console': 'off', 'no-restricted-syntax': ['error', ...exiting] },
  },
  { files: ['src/cli/**/*.{ts,tsx}'], rules: { 'no-restricted-syntax': ['error', writing] } },
  {
    files: ['{test,.config}/**/*.{js,ts,tsx}'],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    languageOptions: {
      globals: { AbortController: 'readonly', console: 'readonly', process: 'readonly', URL: 'readonly' },
    },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      // Tests look for terminal escapes in output.
      'no-control-regex': 'off',
    },
  },
);
