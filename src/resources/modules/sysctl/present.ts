import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { absolutePath, oneLine } from '../../api/arguments.js';
import { editLines, combineVerdicts, withOnly } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { editedPath } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';

const SALTS_FILE = '/etc/sysctl.d/99-salt.conf';

/**
 * The parameter's path below /proc/sys. As in sysctl, if the first separator is a dot, then dots and slashes swap:
 * `net.ipv4.conf.eth0/100.rp_filter` is for the interface `eth0.100`.
 */
const pathOf = (name: string): string =>
  /^[^./]*\//.test(name) ? name : name.replace(/[./]/g, (separator) => (separator === '.' ? '/' : '.'));

const spaced = (value: string): string => value.trim().replace(/\s+/g, ' ');

async function defaultFile(host: Host): Promise<string> {
  const [salts, folder] = await Promise.all([host.exists(SALTS_FILE), host.exists('/etc/sysctl.d')]);
  if (salts) return SALTS_FILE;
  return folder ? '/etc/sysctl.d/99-tssh.conf' : '/etc/sysctl.conf';
}

async function persisted(
  host: Host,
  name: string,
  value: string,
  config: string | undefined,
): Promise<Verdict> {
  const file = config ?? (await defaultFile(host));
  const sets = (line: string): boolean =>
    pathOf(/^\s*-?([^\s=#;]+)\s*=/.exec(line)?.[1] ?? '') === pathOf(name);
  return editLines(host, { name: file, ifMissing: 'create' }, (lines) => {
    const last = lines.findLast(sets);
    const old = last === undefined ? null : spaced(last.slice(last.indexOf('=') + 1));
    if (old === value) return right('it is saved');
    return {
      lines: withOnly(lines, sets, `${name} = ${value}`),
      todo: `save it in ${file}`,
      done: `saved it in ${file}`,
      changes: { saved: { old, new: value } },
    };
  });
}

export const sysctlPresent = defineState({
  name: 'sysctl.present',
  summary: 'A parameter of the Linux kernel has this value, now and after a reboot.',
  example: 'vm.swappiness:\n  sysctl.present:\n    - value: 10\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({
    name: z
      .string()
      .regex(/^\w[\w:@-]*(?:[./][\w:@-]+)+$/, 'must be the name of a parameter, such as vm.swappiness')
      .describe('The parameter.'),
    value: oneLine.describe('Its value, as the kernel prints it.'),
    config: absolutePath
      .optional()
      .describe(
        "The file that keeps it. Without it, `99-tssh.conf` in `/etc/sysctl.d`, or Salt's file if that is there.",
      ),
    ignore: z.boolean().default(false).describe('Do nothing where the kernel has no such parameter.'),
  }),
  owns: ({ name, value, config }) => [
    {
      kind: 'kernel parameter',
      key: pathOf(name).replaceAll('/', '.'),
      wants: { value: spaced(value) },
      paths: async (host) => [config ?? (await defaultFile(host))],
    },
    ...(config === undefined ? [] : [editedPath(config)]),
  ],
  async check({ name, config, ignore, ...args }, host) {
    const [path, value] = [`/proc/sys/${pathOf(name)}`, spaced(args.value)];
    const [exists, live, saving] = await Promise.all([
      host.exists(path),
      host.query(['cat', path]),
      persisted(host, name, value, config),
    ]);
    if (!exists && ignore) return right('the kernel has no such parameter');
    if (!exists)
      return cannot(`The kernel has no parameter ${name}. If a module brings it, load that first.`);
    if (live.exitCode !== 0) return cannot(`Cannot read ${name}: ${live.stderr.trim()}`);
    const old = spaced(live.stdout);
    const setting = change({
      todo: `set it to ${value}`,
      done: `set it to ${value}`,
      changes: { value: { old, new: value } },
      operations: [
        {
          kind: 'run',
          command: ['sh', '-c', 'tee "$1" >/dev/null', 'sysctl', path],
          stdin: `${value}\n`,
          label: `sysctl -w ${name}=${value}`,
        },
      ],
    });
    // Set the live value first, so that a value which the kernel refuses is never saved.
    return combineVerdicts(`it is ${value}`, old === value ? undefined : setting, saving);
  },
});
