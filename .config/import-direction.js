// An ESLint rule: a part of src/ imports only from itself and from the parts after it in this list.
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const layers = [
  'cli',
  'demo',
  'index',
  'views',
  'jobs',
  'engine',
  'compile',
  'template',
  'salt',
  'inventory',
  'resources',
  'platform',
  'transport',
  'source',
];

const src = fileURLToPath(new URL('../src', import.meta.url));
const layerOf = (path) =>
  relative(src, path)
    .split(sep)[0]
    .replace(/\.[jt]s$/, '');

export const importDirection = {
  meta: {
    type: 'problem',
    messages: {
      upward: `{{from}} may not import {{to}}. Imports run one way: ${layers.join(' > ')}.`,
      unknown: '{{from}} has no place in the order of layers. Add it to .config/import-direction.js.',
    },
  },
  create(context) {
    const from = layerOf(context.filename);
    if (!layers.includes(from)) {
      return { Program: (node) => context.report({ node, messageId: 'unknown', data: { from } }) };
    }
    const check = ({ source }) => {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return;
      const to = layerOf(resolve(dirname(context.filename), source.value));
      if (layers.indexOf(to) < layers.indexOf(from)) {
        context.report({ node: source, messageId: 'upward', data: { from, to } });
      }
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
