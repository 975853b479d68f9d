import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { editedPath } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { combineVerdicts, editLines, withOnly } from '../../files/edit/line-edit.js';
import { addressesOf, withName, withoutName } from '../host/table.js';

const NAME_FILE = '/etc/hostname';
const LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/i;

const isName = (line: string): boolean => /^\s*[^\s#]/.test(line);

const checkSaved = (host: Host, hostname: string, when: string): Promise<Verdict> =>
  editLines(host, { name: NAME_FILE, ifMissing: 'create' }, (lines) => {
    const old = lines.find(isName)?.trim() ?? null;
    if (old === hostname) return right('it is saved');
    return {
      lines: withOnly(lines, isName, hostname),
      todo: `save it in ${NAME_FILE}${when}`,
      done: `saved it in ${NAME_FILE}${when}`,
      changes: { saved: { old, new: hostname } },
    };
  });

/** Gives the addresses of the old names to the new one, since sudo and others look the host's own name up. */
function checkHostsFile(
  host: Host,
  hostname: string,
  known: readonly (string | undefined)[],
): Promise<Verdict> {
  const olds = known.filter(
    (old): old is string =>
      !!old && old.toLowerCase() !== hostname.toLowerCase() && !/^localhost\b/.test(old),
  );
  return editLines(host, { name: host.hostsFile(), ifMissing: 'ignore' }, (before) => {
    const addresses = [...new Set(olds.flatMap((old) => addressesOf(before, old)))];
    if (addresses.length === 0) return right('it has no old name');
    const added = addresses.reduce((lines, address) => withName(lines, hostname, address), before);
    return {
      lines: olds.reduce((lines, old) => withoutName(lines, old, () => true), added),
      todo: 'rename it in the hosts file',
      done: 'renamed it in the hosts file',
      changes: { hosts: { old: addressesOf(before, hostname), new: addressesOf(added, hostname) } },
    };
  });
}

export const networkSystem = defineState({
  name: 'network.system',
  summary: 'The host has this host name.',
  example: 'host name:\n  network.system:\n    - hostname: web1\n    - apply_hostname: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({
    name: z.string().describe('Not used.'),
    hostname: z
      .string()
      .max(64)
      .refine(
        (name) => name.split('.').every((label) => LABEL.test(label)),
        'must be a host name, of letters, digits, hyphens and dots',
      )
      .describe('The host name, with or without a domain.'),
    apply_hostname: z
      .boolean()
      .default(false)
      .describe('Set it now. Otherwise it takes effect at the next boot.'),
    retain_settings: z.boolean().optional().describe('Not used: tssh always keeps the other settings.'),
    require_reboot: z.boolean().optional().describe('Not used: tssh never restarts the network.'),
  }),
  owns: ({ hostname, apply_hostname }) => [
    { kind: 'setting', key: 'host name', wants: { hostname } },
    ...[NAME_FILE, ...(apply_hostname ? ['/etc/hosts'] : [])].map((path) => editedPath(path)),
  ],
  async check({ hostname, apply_hostname }, host) {
    if (host.facts.kernel !== 'Linux') return cannot('tssh sets the host name only on Linux.');
    const [{ stdout }, saved, saving] = await Promise.all([
      host.query(['uname', '-n']),
      host.read(NAME_FILE),
      checkSaved(host, hostname, apply_hostname ? '' : ' for the next boot'),
    ]);
    const live = stdout.trim();
    const because = `the host name is ${live}`;
    if (!apply_hostname)
      return combineVerdicts(
        live === hostname ? because : `${because}, and ${hostname} after a reboot`,
        saving,
      );
    if (live !== hostname) await requireProgram(host, 'hostname');
    const setting = change({
      todo: `set the host name to ${hostname}`,
      done: `set the host name to ${hostname}`,
      changes: { hostname: { old: live, new: hostname } },
      operations: [{ kind: 'run', command: ['hostname', hostname] }],
    });
    const savedName = new TextDecoder()
      .decode(saved ?? undefined)
      .split('\n')
      .find(isName)
      ?.trim();
    // /etc/hostname is written last, so that a run which is cut short still finds the old name there.
    const renaming = await checkHostsFile(host, hostname, [live, savedName]);
    return combineVerdicts(because, live === hostname ? undefined : setting, renaming, saving);
  },
});
