import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { LIMITS } from '../../../input/limits.js';
import { hostPath } from '../../api/arguments.js';
import { outputArguments, readVerdict, TOO_LARGE } from '../../api/output.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { cannot } from '../../api/verdict.js';

export const fileRead = defineState({
  name: 'file.read',
  summary: 'Reads a text file, in a dry run too, so that other steps can use its `output`.',
  example:
    'machine id:\n  file.read:\n    - name: /etc/machine-id\n\n/etc/app/id:\n  file.managed:\n    - contents: \'{{output "machine id"}}\'\n    - makedirs: true\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  hasOutput: true,
  schema: z.strictObject({ name: hostPath.describe('The file.'), ...outputArguments }),
  secretFile: ({ name, secret }) => (secret ? name : undefined),
  async check(args, host) {
    const { path, entry } = await host.locate(args.name, { follow: true });
    if (entry?.type !== 'file')
      return cannot(`${args.name} ${entry ? 'is not a regular file' : 'does not exist'}.`);
    if (entry.size > LIMITS.outputBytes) return cannot(`${args.name} ${TOO_LARGE}.`);
    const bytes = await host.read(path);
    if (!bytes) return cannot(`${args.name} does not exist.`);
    if (!isUtf8(bytes))
      return cannot(`${args.name} is not UTF-8 text. Copy it with a host:// source instead.`);
    return readVerdict(new TextDecoder().decode(bytes), args.name, args);
  },
});
