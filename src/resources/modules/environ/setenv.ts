import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { right } from '../../api/verdict.js';

const value = z.union([z.literal(false), plainText]);

export const environSetenv = defineState({
  name: 'environ.setenv',
  summary:
    "Later steps' commands and guards get these environment variables, for the rest of the run. The host keeps nothing, so the step is never `changed`.",
  example: 'PIP_INDEX_URL:\n  environ.setenv:\n    - value: https://pypi.internal/simple\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject({
    name: z.string().describe('The variable.'),
    value: z
      .union([value, z.record(z.string(), value)])
      .describe("Its value, or a map of several variables. `false` is empty text. A step's own `env` wins."),
  }),
  prepare({ name, value: given }): Record<string, string> {
    const entries = Object.entries(typeof given === 'object' ? given : { [name]: given });
    const [wrong] = entries.find(([key]) => !/^[A-Za-z_]\w*$/.test(key)) ?? [];
    if (wrong !== undefined)
      throw new ArgumentError(wrong === name ? 'name' : 'value', `"${wrong}" is not the name of a variable.`);
    return Object.fromEntries(entries.map(([key, text]) => [key, text === false ? '' : text]));
  },
  check: (variables) => Promise.resolve(right(`later commands get ${Object.keys(variables).join(', ')}`)),
  setsEnvironment: (variables) => variables,
});
