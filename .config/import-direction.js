// An ESLint rule: a layer of src/ imports only from itself and from the layers after it in this list.
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

// A name with a slash is a subfolder that is a layer of its own. The parent's name then covers only the files
// directly in the parent.
const layers = [
  'cli',
  'demo',
  'index',
  'views',
  'jobs',
  'engine',
  'engine/commands',
  'engine/review',
  'engine/cross-host',
  'engine/host',
  'engine/prune',
  'engine/fleet',
  'engine/batch',
  'engine/step',
  'engine/access',
  'engine/events',
  'project',
  'compile',
  'compile/outside',
  'compile/analyse',
  'compile/link',
  'compile/bind',
  'compile/load',
  'compile/model',
  'compile/tree',
  'template',
  'salt',
  'inventory',
  'resources',
  'resources/modules',
  'resources/files',
  'resources/api',
  'platform',
  'platform/posix',
  'platform/windows',
  'platform/shell',
  'platform/session',
  'platform/api',
  'transport',
  'python',
  'secrets',
  'input',
];

const src = fileURLToPath(new URL('../src', import.meta.url));

function layerOf(path) {
  const [top, folder, ...rest] = relative(src, path).split(sep);
  const isDivided = layers.some((layer) => layer.startsWith(`${top}/`));
  return isDivided && rest.length > 0 ? `${top}/${folder}` : top.replace(/\.[jt]s$/, '');
}

export const importDirection = {
  meta: {
    type: 'problem',
    messages: {
      upward: '{{from}} may not import {{to}}. Imports run one way: see .config/import-direction.js.',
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
