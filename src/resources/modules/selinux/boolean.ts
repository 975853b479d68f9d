import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { cannot, change, right } from '../../api/verdict.js';
import { isOn, linesFrom } from './tools.js';

const ON = /^(?:1|on|yes|true)$/i;

/** semanage prints `NAME (NOW , SAVED)`. getsebool, which is much quicker, prints only `NAME --> NOW`. */
async function valuesOf(host: Host, name: string, persist: boolean): Promise<string[] | undefined> {
  const lines = await (persist
    ? linesFrom(host, 'semanage', 'boolean', '-l', '-n')
    : linesFrom(host, 'getsebool', '-a'));
  return lines
    .map((line) => /^(\w+)\s+(?:--> |\(\s*)(on|off)(?:\s*,\s*(on|off))?/.exec(line))
    .find((match) => match?.[1] === name)
    ?.slice(2);
}

export const selinuxBoolean = defineState({
  name: 'selinux.boolean',
  summary: 'A boolean of the SELinux policy is on or off.',
  example: 'httpd_can_network_connect:\n  selinux.boolean:\n    - value: true\n    - persist: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().regex(/^\w+$/, 'must be the name of a boolean').describe('The boolean.'),
    value: z
      .string()
      .regex(/^(?:[01]|on|off|yes|no|true|false)$/i, 'must be on or off')
      .describe('`on` or `off`, `true` or `false`, `1` or `0`.'),
    persist: z.boolean().default(false).describe('Save it in the policy, so that it outlasts a reboot.'),
  }),
  prepare: (args) => ({ ...args, value: ON.test(args.value) ? 'on' : 'off' }),
  owns: ({ name, value }) => [{ kind: 'SELinux boolean', key: name, wants: { value } }],
  async check({ name, value, persist }, host) {
    const isLive = await isOn(host);
    if (!isLive && !persist)
      return cannot('SELinux is off on this host. To save the value for when it is on, set "persist: true".');
    const values = await valuesOf(host, name, persist);
    if (!values) return cannot(`The SELinux policy has no boolean ${name}.`);
    const [now = null, saved = null] = values;
    const changes = {
      ...(isLive && now !== value && { value: { old: now, new: value } }),
      ...(persist && saved !== value && { saved: { old: saved, new: value } }),
    };
    const remark = isLive ? '' : ' in the saved policy (SELinux is off)';
    if (Object.keys(changes).length === 0) return right(`it is ${value}${remark}`);
    const command = ['setsebool', ...(persist ? ['-P'] : []), name, value];
    return change({
      todo: `turn it ${value}${remark}`,
      done: `turned it ${value}${remark}`,
      changes,
      operations: [{ kind: 'run', command }],
    });
  },
});
