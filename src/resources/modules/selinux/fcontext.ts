// The policy's rules that give files their labels.
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { linesFrom } from './tools.js';

/** semanage takes the letter, and prints the words. */
const FILE_TYPES = {
  a: 'all files',
  f: 'regular file',
  d: 'directory',
  c: 'character device',
  b: 'block device',
  s: 'socket',
  l: 'symbolic link',
  p: 'named pipe',
};

const sel_type = z.string().regex(/^(?:\w[\w.]*|<<none>>)$/, 'must be a type, such as httpd_sys_content_t');
const schema = z.strictObject({
  name: z
    .string()
    .regex(/^\/[^\s\p{Cc}]*$/u, 'must begin with /, and have \\s in place of a space')
    .describe('A regular expression for whole paths.'),
  filetype: z
    .enum(['a', 'f', 'd', 'c', 'b', 's', 'l', 'p'])
    .default('a')
    .describe('The kind of file, as for `semanage fcontext -f`. `a` is all.'),
  sel_type: sel_type.optional().describe('The type of the label.'),
  sel_user: z
    .string()
    .regex(/^\w[\w.]*$/, 'must be an SELinux user')
    .optional()
    .describe('Its user.'),
  sel_level: z
    .string()
    .regex(/^\w[\w:.,-]*$/, 'must be a range, such as s0')
    .optional()
    .describe('Its MLS range.'),
});
type Rule = z.output<typeof schema>;

const keyOf = ({ name, filetype }: Rule): string => `${name} (${FILE_TYPES[filetype]})`;

/** The label that the rule has now. With `-C`, only rules that were added on this host count. */
async function labelOf(host: Host, { name, filetype }: Rule, ...flags: '-C'[]): Promise<string | undefined> {
  const lines = await linesFrom(host, 'semanage', 'fcontext', '-l', '-n', ...flags);
  const row = lines
    .filter((line) => line.startsWith(`${name} `))
    .map((line) => /^\S+\s+(\S.*?)\s+(\S+)\s*$/.exec(line))
    .findLast((match) => match?.[1] === FILE_TYPES[filetype]);
  return row?.[2]?.replace('<<None>>', '<<none>>');
}

function fits(label: string, { sel_type, sel_user, sel_level }: Rule): boolean {
  const [user, , type = label, ...level] = label.split(':');
  return (
    (sel_type ?? type) === type &&
    (sel_user ?? user) === user &&
    (sel_level ?? level.join(':')) === level.join(':')
  );
}

const semanage = ({ name, filetype }: Rule, ...flags: string[]): Operation[] => [
  { kind: 'run', command: ['semanage', 'fcontext', ...flags, '-f', filetype, '--', name] },
];

export const fcontextPresent = defineState({
  name: 'selinux.fcontext_policy_present',
  summary: 'The SELinux policy has a rule that gives these paths a label. It relabels no file.',
  example: "'/srv/shop(/.*)?':\n  selinux.fcontext_policy_present:\n    - sel_type: httpd_sys_content_t\n",
  platforms: ['posix'],
  feature: 'linux',
  effects: 'commands',
  schema: schema.extend({ sel_type: sel_type.describe('The type of the label, or `<<none>>`.') }),
  owns: (rule) => {
    const { name, filetype, sel_type, sel_user, sel_level } = rule;
    const removal = { function: 'selinux.fcontext_policy_absent', args: { name, filetype } };
    return [presentThing('SELinux file context', keyOf(rule), removal, { sel_type, sel_user, sel_level })];
  },
  async check(rule, host) {
    const { sel_type, sel_user, sel_level } = rule;
    const old = await labelOf(host, rule);
    if (old !== undefined && fits(old, rule)) return right(`the rule gives ${old}`);
    const label = [
      '-t',
      sel_type,
      ...(sel_user ? ['-s', sel_user] : []),
      ...(sel_level ? ['-r', sel_level] : []),
    ];
    return change({
      todo: `${old === undefined ? 'add' : 'change'} the rule`,
      done: `${old === undefined ? 'added' : 'changed'} the rule`,
      changes: {
        label: { old: old ?? null, new: [sel_user, sel_type, sel_level].filter(Boolean).join(' ') },
      },
      operations: semanage(rule, old === undefined ? '-a' : '-m', ...label),
    });
  },
});

async function checkLocalRule(rule: Rule, host: Host): Promise<Verdict> {
  const old = await labelOf(host, rule, '-C');
  if (old === undefined || !fits(old, rule)) return right('there is no such rule');
  return change({
    todo: 'remove the rule',
    done: 'removed the rule',
    changes: { label: { old, new: null } },
    operations: semanage(rule, '-d'),
  });
}

export const fcontextAbsent = defineState({
  name: 'selinux.fcontext_policy_absent',
  summary: 'The SELinux policy has no rule for these paths, or none with the given label.',
  example: "'/srv/old(/.*)?':\n  selinux.fcontext_policy_absent: []\n",
  platforms: ['posix'],
  feature: 'linux',
  effects: 'commands',
  schema,
  pruning: { takes: ['filetype'], check: checkLocalRule },
  owns: (rule) => {
    const isAnyLabel = (rule.sel_type ?? rule.sel_user ?? rule.sel_level) === undefined;
    const thing = absentThing('SELinux file context', keyOf(rule));
    return [isAnyLabel ? thing : { ...thing, wants: {} }];
  },
  async check(rule, host) {
    const label = await labelOf(host, rule);
    if (label === undefined || !fits(label, rule)) return right('there is no such rule');
    const verdict = await checkLocalRule(rule, host);
    if (verdict.kind !== 'right') return verdict;
    return cannot(
      `The rule for ${rule.name} comes from a module of the policy, and cannot be removed. ` +
        'Override it with selinux.fcontext_policy_present.',
    );
  },
});
