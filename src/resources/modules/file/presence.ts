import { z } from 'zod';
import { hostPath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { ownsNothing, usedPath } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';

const schema = z.strictObject({ name: hostPath.describe('The path. A symlink counts by its target.') });

export const fileExists = defineState({
  name: 'file.exists',
  summary: 'Fails unless something has this name. It changes nothing.',
  example: '/etc/app/licence.key: file.exists\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  schema,
  owns: ({ name }) => [usedPath(name)],
  check: async ({ name }, host) =>
    (await host.exists(name)) ? right('it exists') : cannot(`${name} does not exist.`),
});

export const fileMissing = defineState({
  name: 'file.missing',
  summary: 'Fails if something has this name. It changes nothing.',
  example: '/etc/nologin: file.missing\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  schema,
  owns: ownsNothing,
  check: async ({ name }, host) =>
    (await host.exists(name)) ? cannot(`${name} exists.`) : right('it does not exist'),
});
