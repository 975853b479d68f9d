import { valueOf } from '../../input/node.js';
import { toJson } from '../../input/value.js';
import { adaptArguments } from '../../salt/arguments.js';
import { SaltScalar } from '../../salt/yaml/index.js';
import type { FrontEnd } from '../front-end.js';

/** The parts of Salt's front end that need no rendering. */
export const SALT_RULES: Omit<FrontEnd, 'readTop'> = {
  // Salt keeps only the last one. That is rarely what the author meant, hence the warning.
  mergeRequisite: (key, earlier, { node }) => ({
    node,
    warning: {
      message: `"${key}" is given again further down, so this one is ignored, as in Salt. Join the two.`,
      at: earlier.keyAt,
    },
  }),
  whyIgnored(node, key) {
    if (key === 'require' || key === 'watch')
      return `"${key}" is level with the state function, so it is ignored, as in Salt. Indent it under the function, as "- ${key}:".`;
    const isBare = key === undefined && node.kind === 'scalar' && node.scalar instanceof SaltScalar;
    return isBare && ['boolean', 'number'].includes(typeof node.scalar.value)
      ? 'this value has no argument name, so it is ignored, as in Salt. Write it as "key: value".'
      : undefined;
  },
  adaptArguments,
  // Keys that begin with two underscores are Salt's private ones.
  listArgument: (key, node) => (key.startsWith('__') ? undefined : toJson(valueOf(node))),
  missingFunction: (name) => ({ kind: 'state function', name }),
  // These are the cases in which Salt itself goes on without an error.
  ignoresMissingTarget: (key, by) =>
    key.startsWith('use') || (key.endsWith('_in') && key !== 'listen_in' && (by === 'id' || by === 'sls')),
  // `findUnsupported` reads them as text instead, because Jinja cannot be rendered without a host.
  compilesUnusedFiles: false,
};
