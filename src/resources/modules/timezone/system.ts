import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { editLines, combineVerdicts } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { usedPath } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';

const ZONES = '/usr/share/zoneinfo';
const LINK = '/etc/localtime';
const NAME_FILE = '/etc/timezone';
const CLOCK_FILE = '/etc/adjtime';

async function checkLink(host: Host, name: string): Promise<Verdict> {
  const target = `${ZONES}/${name}`;
  const [zone, { path, entry }, present] = await Promise.all([
    host.hash(target),
    host.locate(LINK, { follow: false }),
    host.hash(LINK),
  ]);
  if (zone.sha256 === null)
    return cannot(
      `The host has no time zone "${name}" in ${ZONES}. Check the name, or install tzdata in an earlier step.`,
    );
  const old = entry?.target?.replace(/^.*zoneinfo\//, '');
  // If /etc/localtime is a copy and not a symlink, it does not name its zone, so compare the contents.
  if (old === undefined ? present.sha256 === zone.sha256 : old === name) return right('it is linked');
  return change({
    todo: `set the time zone to ${name}`,
    done: `set the time zone to ${name}`,
    changes: { timezone: { old: old ?? null, new: name } },
    operations: [{ kind: 'symlink', path, target, basedOn: entry?.type ?? null }],
  });
}

/** Debian also has the zone's name in /etc/timezone. Update it, or an upgrade of tzdata may restore the old zone. */
const checkNameFile = (host: Host, name: string): Promise<Verdict> =>
  editLines(host, { name: NAME_FILE, ifMissing: 'ignore' }, ([old = null]) =>
    old?.trim() === name
      ? right('it is named')
      : {
          lines: [name],
          todo: 'note it in /etc/timezone',
          done: 'noted it in /etc/timezone',
          changes: { '/etc/timezone': { old, new: name } },
        },
  );

const checkClock = (host: Host, mode: string): Promise<Verdict> =>
  editLines(
    host,
    { name: CLOCK_FILE, ifMissing: 'create' },
    ([drift = '0.0 0 0', last = '0', old = 'UTC']) =>
      old === mode
        ? right('the clock is read that way')
        : {
            lines: [drift, last, mode],
            todo: `have the hardware clock read as ${mode}`,
            done: `had the hardware clock read as ${mode}`,
            changes: { hwclock: { old, new: mode } },
          },
  );

export const timezoneSystem = defineState({
  name: 'timezone.system',
  summary: "The host's time zone is this one.",
  example: 'Europe/Lisbon:\n  timezone.system: []\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files',
  schema: z.strictObject({
    name: z
      .string()
      .regex(/^\w[\w+-]*(?:\/[\w+-]+)*$/, 'must be the name of a time zone, such as Europe/Lisbon')
      .describe('The zone.'),
    utc: z
      .boolean()
      .optional()
      .describe('Whether the hardware clock is taken to run in UTC. Without it, that is left.'),
  }),
  owns: ({ name, utc }) => [
    { kind: 'setting', key: 'time zone', wants: { name, utc } },
    ...[LINK, NAME_FILE, ...(utc === undefined ? [] : [CLOCK_FILE])].map(usedPath),
  ],
  async check({ name, utc }, host) {
    const clock = utc === undefined ? undefined : checkClock(host, utc ? 'UTC' : 'LOCAL');
    return combineVerdicts(
      `the time zone is ${name}`,
      ...(await Promise.all([checkLink(host, name), checkNameFile(host, name), clock])),
    );
  },
});
