import { z } from 'zod';
import { absolutePath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { pathKey } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { isOn, linesFrom } from './tools.js';

const MOST_SHOWN = 20;

/** What restorecon prints for a wrong label, since version 2.7 and before. */
const WRONG = /^(?:Would relabel|restorecon reset) (.*) (?:from|context) (\S*?)(?: to |->)(\S+)$/;

export const fcontextApplied = defineState({
  name: 'selinux.fcontext_policy_applied',
  summary: 'A file has the SELinux type that the policy gives its path.',
  example: '/srv/shop:\n  selinux.fcontext_policy_applied:\n    - recursive: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'commands',
  schema: z.strictObject({
    name: absolutePath.describe('The file or directory.'),
    recursive: z.boolean().default(false).describe('Everything below it too.'),
  }),
  owns: ({ name }) => [{ kind: 'SELinux label', key: pathKey(name) }],
  async check({ name, recursive }, host) {
    // Where SELinux is off, restorecon does nothing and succeeds, so every label would seem right.
    if (!(await isOn(host))) return cannot('SELinux is off on this host, so no file can be labelled.');
    const args = [...(recursive ? ['-R'] : []), '--', name];
    const lines = await linesFrom(host, 'restorecon', '-n', '-v', ...args);
    const wrong = lines.map((line) => WRONG.exec(line)).filter((match) => match !== null);
    if (wrong.length === 0) return right('it is labelled as the policy says');
    const what = `${wrong.length} path${wrong.length === 1 ? '' : 's'}`;
    return change({
      todo: `relabel ${what}`,
      done: `relabelled ${what}`,
      changes: Object.fromEntries(
        wrong.slice(0, MOST_SHOWN).map(([, path = '', old = '', label = '']) => [path, { old, new: label }]),
      ),
      operations: [{ kind: 'run', command: ['restorecon', ...args] }],
    });
  },
});
