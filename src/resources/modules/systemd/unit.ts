import { z } from 'zod';
import { contentOf } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import { listOf, oneLine, plainText } from '../../api/arguments.js';
import { atMostOne } from '../../api/exclusive.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { cannot } from '../../api/verdict.js';
import { checkWholeFile } from '../../files/write/whole-file.js';
import { showChanges } from '../../files/write/write.js';
import { accountOf, pathOf, placeSchema, thingOf } from './place.js';
import { faultsOf } from './verify.js';

const word = z.string().regex(/^[A-Za-z][\w-]*$/, 'must be a name of letters, digits and "-"');
const value = oneLine.refine(
  (text) => !/(?<!\\)(?:\\\\)*\\$/.test(text),
  'must not end in a backslash, which would join the next line to it',
);

const schema = placeSchema.extend({
  sections: z
    .record(word, z.record(word, z.union([value, z.array(value)])))
    .optional()
    .describe("The settings of each section. A list repeats its setting, and `''` resets one."),
  contents: plainText.optional().describe("The file's text, instead of `sections`."),
  show_changes: showChanges,
});

function textOf(args: z.output<typeof schema>): string {
  atMostOne(args, ['sections', 'contents']);
  const sections = Object.entries(args.sections ?? {}).map(([section, settings]) => {
    const lines = Object.entries(settings).flatMap(([key, values]) =>
      listOf(values).map((each) => `${key}=${each}\n`),
    );
    return `[${section}]\n${lines.join('')}`;
  });
  const text = args.contents ?? sections.join('\n');
  // systemd takes an empty file for a mask.
  if (text.trim() === '') throw new ArgumentError('sections', 'give the unit "sections" or "contents".');
  return text.endsWith('\n') ? text : `${text}\n`;
}

export const systemdUnit = defineState({
  name: 'systemd.unit',
  summary:
    'A unit or a drop-in of systemd has these settings. `systemd-analyze verify` must accept them first.',
  example:
    'backup.timer:\n  systemd.unit:\n    - sections:\n        Timer: { OnCalendar: daily }\n        Install: { WantedBy: timers.target }\n',
  platforms: ['posix'],
  feature: 'systemd',
  effects: 'files',
  schema,
  prepare(args, tree) {
    const text = textOf(args);
    tree.showContent(text);
    return { ...args, text, content: contentOf(text) };
  },
  owns({ name, dropin, user, content }) {
    const args = { name, ...(dropin && { dropin }), ...(user && { user }) };
    const wants = { present: true, type: 'file', content };
    return [{ ...thingOf(args), wants, removal: { function: 'systemd.absent', args } }];
  },
  async check(args, host) {
    const { text, content, show_changes } = args;
    const account = await accountOf(args, host);
    if (account === null)
      return cannot(`The host has no user "${args.user ?? ''}". Create it in an earlier step.`);
    const name = pathOf(args, account);
    const [{ entry }] = await Promise.all([host.locate(name, { follow: false }), host.hash(name)]);
    if (entry?.target === '/dev/null') return cannot(`${args.name} is masked. Use service.unmasked first.`);
    if (entry?.type === 'symlink')
      return cannot(`${name} is a link to another file. Remove it first, with file.absent.`);
    // The user could have hard-linked this name to someone else's file, to make root write to that file.
    if (account && entry && entry.links > 1 && entry.uid !== account.uid)
      return cannot(`${name} is a hard link to a file that ${account.name} does not own. Remove it first.`);
    if (account && !entry && !(await host.exists(account.home)))
      return cannot(
        `${account.home}, the home of ${account.name}, does not exist. Create it in an earlier step.`,
      );
    const owner = account && { user: String(account.uid), group: String(account.gid) };
    const file = {
      name,
      makedirs: true,
      dir_mode: 0o755,
      show_changes,
      ...(!entry && { mode: 0o644 }),
      ...owner,
    };
    const verdict = await checkWholeFile(host, file, {
      identity: content,
      open: () => Promise.resolve(content),
    });
    if (verdict.kind !== 'change' || !('contents' in verdict.changes)) return verdict;
    if (host.lookingAhead) throw new HostError('A unit is verified only at its turn.');
    const faults = await faultsOf(text, args, account, host);
    return faults.length === 0
      ? verdict
      : cannot(`systemd does not accept it, so it was not installed:\n${faults.join('\n')}`);
  },
});
