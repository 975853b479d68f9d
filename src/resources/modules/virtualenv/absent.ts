import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { defineState } from '../../api/state.js';
import { absentThing, pathKey } from '../../api/things.js';
import { cannot } from '../../api/verdict.js';
import { removablePath } from '../../files/write/removal.js';
import { fileAbsent } from '../file/absent.js';

export const KIND = 'virtual environment';

/** What venv, virtualenv and pip put at the top of an environment. */
const OWN = new Set([
  'bin',
  'include',
  'lib',
  'lib64',
  'man',
  'share',
  'pyvenv.cfg',
  '.gitignore',
  'CACHEDIR.TAG',
]);

/** Why the directory must not be removed, if it is more or less than an environment. */
async function objection({ name }: { name: string }, host: Host): Promise<string | undefined> {
  const [exists, listing] = await Promise.all([host.exists(name), host.query(['ls', '-A', `${name}/`])]);
  if (!exists) return undefined;
  if (listing.exitCode !== 0) throw new HostError(listing.stderr.trim());
  const entries = listing.stdout.split('\n').filter(Boolean);
  if (!entries.includes('pyvenv.cfg')) return 'it has no pyvenv.cfg';
  const other = entries.find((entry) => !OWN.has(entry));
  return other && `it also holds ${other}`;
}

export const virtualenvAbsent = defineState({
  name: 'virtualenv.absent',
  summary:
    'A Python virtual environment does not exist. The step fails if its directory holds anything else.',
  example: '/srv/old-shop/venv: virtualenv.absent\n',
  platforms: ['posix'],
  effects: 'files',
  schema: z.strictObject({ name: removablePath.describe("The environment's directory.") }),
  owns: ({ name }) => [absentThing(KIND, pathKey(name))],
  pruning: { takes: [], keeps: objection },
  async check(args, host) {
    const reason = await objection(args, host);
    return reason === undefined
      ? fileAbsent.check(args, host)
      : cannot(`${args.name} was left alone, because ${reason}. To remove all of it, use file.absent.`);
  },
});
